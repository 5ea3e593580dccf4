"""The lessons' live explorers, one to a file. They hold controls and layout, but no science of their own."""
