"""What `wsbe run` and `wsbe replay` share: the Desktop that a header describes."""

from fakeos.formats.chunk import Header
from wsbe.simulator import Simulator


def simulator_for(header: Header) -> Simulator:
    video = header.video()
    return Simulator(str(video), header.scene, video.pitch, video.order, header.pointer)
