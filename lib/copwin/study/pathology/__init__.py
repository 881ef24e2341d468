"""The pathology study."""
