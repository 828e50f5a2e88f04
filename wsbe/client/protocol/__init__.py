"""What the server and its clients share: messages and memory. See docs/protocol.md."""
