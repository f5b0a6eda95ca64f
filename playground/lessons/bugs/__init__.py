"""What the bug lab is made of: faulty parts, exercises, and a gradient check by layer."""
