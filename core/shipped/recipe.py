"""The settings that the shipped model is trained with."""

from core.experiment import Experiment

RECIPE = Experiment(
    layers="""
        conv 32x3x3 pad=1, maxpool 2, batchnorm, relu
        conv 48x3x3 pad=1, batchnorm, relu
        conv 64x3x3 pad=1, maxpool 2, batchnorm, relu
        conv 96x3x3, batchnorm, relu
        conv 96x3x3, batchnorm, relu
        dense 128, batchnorm, relu
        dense 10
    """,
    lr=0.003,
    schedule="cosine",
    weight_decay=2e-5,
    batch_size=64,
    epochs=16,
    augment=0.6,
    checks=20,
)
