"""A loopback server that replays seasons in the feeds' own shapes; see docs/development.md."""
