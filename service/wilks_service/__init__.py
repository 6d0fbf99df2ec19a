"""The HTTP gateway and the `wilks` command."""
