"""The one way through: the player feeds a system, and its frames go to the outputs."""
