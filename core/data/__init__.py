"""Examples to learn from: MNIST, users' own files, splits and augmentation."""
