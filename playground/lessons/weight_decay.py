from core.learner import Learner
from core.race.race import Race
from playground.lessons.excerpts import Excerpt
from playground.lessons.regularising import Regularising


class WeightDecay(Regularising):
    name = "weight-decay"
    title = "Overfitting and weight decay"
    place = 1
    question = "A network has learned 300 images by heart. Does weight decay help?"
    setup = "6 hidden layers, 201 epochs of SGD, with and without a decay of 0.1, on 5 seeds."
    remedy = "weight decay"
    excerpts = (Excerpt(Learner.learn, first="self.batch(step)", last="network.gradient["),)

    def race(self) -> Race:
        return Race(self.overfitter(epochs=201), "weight_decay", ("0", "0.1"), seeds=5)
