"""3D scenes whose meshes take input like any other element. This is the whole public API.

A `View3D` walks its tree of nodes. numpy projects, clips and lights each mesh, and the C kernel
fills its triangles: with colour, depth, and the node's index in the window's stencil. So the usual
hit test finds a node, and no ray is cast.
"""

from wsbe.three import meshes
from wsbe.three.camera import Camera, Lens, Ray
from wsbe.three.controls import Button3D, Control3D, Handle
from wsbe.three.drawing import Layer
from wsbe.three.gizmo import Gizmo
from wsbe.three.ground import Floor, Shadow
from wsbe.three.light import Light
from wsbe.three.mesh import Mesh, joined
from wsbe.three.node import Node
from wsbe.three.vectors import X, Y, Z, angles, turn
from wsbe.three.view import View3D

__all__ = [
    "Button3D",
    "Camera",
    "Control3D",
    "Floor",
    "Gizmo",
    "Handle",
    "Layer",
    "Lens",
    "Light",
    "Mesh",
    "Node",
    "Ray",
    "Shadow",
    "View3D",
    "X",
    "Y",
    "Z",
    "angles",
    "joined",
    "meshes",
    "turn",
]
