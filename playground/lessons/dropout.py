from typing import ClassVar

from core.layers import Dropout
from core.race.race import Race
from playground.lessons.excerpts import Excerpt
from playground.lessons.regularising import Regularising


class DropoutLesson(Regularising):
    name = "dropout"
    title = "Dropout"
    place = 2
    question = "Does dropout raise test accuracy, or only narrow the gap?"
    setup = (
        "300 images, 301 epochs, 5 seeds. Drop 20% in each of 6 hidden layers, "
        "or 40% of the pixels and of one hidden layer, at a higher rate."
    )
    remedy = "dropout"
    variants: ClassVar = {"book": "Drop hidden units", "pixels": "Drop pixels too"}
    excerpts = (Excerpt(Dropout),)

    def race(self) -> Race:
        base = self.overfitter(epochs=301)
        if self.variant == "book":
            return Race(base, "dropout", ("0", "0.2"), seeds=5)
        base = base.changed(layers="dropout 0.4, dense 100, relu, dropout 0.4, dense 10", lr=0.3)
        return Race(base, "dropout", ("0", "0.4"), seeds=5)
