"""What the front ends that show the whole picture share. Nothing here knows what shows it."""
