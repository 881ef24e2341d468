"""The games study."""
