"""What keeps work from being lost: locks, drafts, old versions and copies of unsaved edits."""
