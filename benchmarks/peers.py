"""A run's network in PyTorch and in JAX, with the same weights, batches and Adam."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from core import layers
from core.data.dataset import as_inputs
from core.data.split import batch_at
from core.learner import Learner
from core.network import Network
from core.trace import unit_weights

FORMATS = {"contiguous": torch.contiguous_format, "channels-last": torch.channels_last}


def torch_model(network: Network) -> nn.Sequential:
    modules: list[nn.Module] = []
    for index, layer in enumerate(network.layers):
        shape = network.architecture.shapes[index]
        module: Any
        match layer:
            case layers.Conv():
                kernel = (layer.height, layer.width)
                module = nn.Conv2d(shape[1], layer.filters, kernel, layer.stride, layer.pad)
            case layers.Dense():
                modules += [nn.Flatten()] if len(shape) == 3 else []
                module = nn.Linear(int(np.prod(shape)), layer.units)
            case layers.MaxPool():
                module = nn.MaxPool2d(layer.size, layer.stride, layer.pad)
            case layers.AveragePool():
                module = nn.AvgPool2d(layer.size, layer.stride, layer.pad)
            case layers.BatchNorm():
                module = nn.BatchNorm2d(shape[1]) if len(shape) == 3 else nn.BatchNorm1d(shape[0])
            case layers.Dropout():
                module = nn.Dropout(layer.ratio)
            case _:
                module = {"relu": nn.ReLU(True), "sigmoid": nn.Sigmoid(), "tanh": nn.Tanh()}[
                    layer.name
                ]
        if isinstance(layer, layers.Weighted):
            weight = unit_weights(network, index).reshape(module.weight.shape)
            module.weight.data = torch.tensor(weight).contiguous()
            module.bias.data = torch.tensor(network.parameters[index]["bias"])
        modules.append(module)
    return nn.Sequential(*modules)


class Torch:
    """Fused Adam, in-place ReLU, and pixels converted beforehand."""

    def __init__(self, learner: Learner, images: torch.Tensor, memory_format: str) -> None:
        torch.set_num_threads(1)
        self.learner, self.images, self.format = learner, images, FORMATS[memory_format]
        self.labels = torch.tensor(learner.data.labels)
        self.model = torch_model(learner.network).to(memory_format=self.format)
        # As in the engine, only weights decay.
        decay, groups = learner.experiment.weight_decay, {}
        for parameter in self.model.parameters():
            groups.setdefault(decay if parameter.ndim > 1 else 0, []).append(parameter)
        self.optimizer = torch.optim.Adam(
            [{"params": group, "weight_decay": share} for share, group in groups.items()],
            learner.experiment.rate,
            fused=True,
        )

    def loss(self, step: int) -> torch.Tensor:
        experiment = self.learner.experiment
        batch = batch_at(self.learner.split.train, step, experiment.batch_size, experiment.seed)
        chosen = torch.from_numpy(batch)
        x = self.images.index_select(0, chosen).to(memory_format=self.format)
        return nn.functional.cross_entropy(self.model(x), self.labels[chosen])

    def learn(self, step: int) -> float:
        rate = self.learner.experiment.rate_at(step, self.learner.total_steps)
        self.optimizer.param_groups[0]["lr"] = rate
        self.optimizer.zero_grad()
        loss = self.loss(step)
        loss.backward()
        self.optimizer.step()
        return loss.item()

    def predict(self, images: torch.Tensor, batch: int = 250) -> torch.Tensor:
        with torch.inference_mode():
            parts = images.split(batch)
            return torch.cat([self.model(x.to(memory_format=self.format)) for x in parts])


class Jax:
    """One jitted function for the whole step, with donated buffers. No dropout or batch norm."""

    def __init__(self, learner: Learner) -> None:
        import jax
        import jax.numpy as jnp

        self.learner, network = learner, learner.network
        weights = {
            index: (
                jnp.array(unit_weights(network, index).transpose(2, 3, 1, 0))
                if network.parameters[index]["weight"].ndim == 4
                else jnp.array(network.parameters[index]["weight"].T),
                jnp.array(network.parameters[index]["bias"]),
            )
            for index in network.architecture.fan_ins
        }

        def loss(weights: Any, x: Any, labels: Any) -> Any:
            for index, layer in enumerate(network.layers):
                if isinstance(layer, layers.Conv):
                    pad, layout = [(layer.pad, layer.pad)] * 2, ("NHWC", "HWIO", "NHWC")
                    x = jax.lax.conv_general_dilated(
                        x, weights[index][0], [layer.stride] * 2, pad, dimension_numbers=layout
                    )
                    x += weights[index][1]
                elif isinstance(layer, layers.Dense):
                    weight, bias = weights[index]
                    x = x.reshape(len(x), -1) @ weight.reshape(-1, layer.units) + bias
                elif isinstance(layer, layers.MaxPool):
                    window = (1, layer.size, layer.size, 1)
                    x = jax.lax.reduce_window(x, -jnp.inf, jax.lax.max, window, window, "VALID")
                else:
                    x = getattr(jax.nn, layer.name)(x)
            return -jnp.take_along_axis(jax.nn.log_softmax(x), labels[:, None], 1).mean()

        @partial(jax.jit, donate_argnums=0)
        def update(state: Any, x: Any, labels: Any) -> Any:
            w, m, v, t = state
            value, g = jax.value_and_grad(loss)(w, x, labels)
            m = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, m, g)
            v = jax.tree.map(lambda v, g: 0.999 * v + 0.001 * g * g, v, g)
            rate, scale = learner.experiment.rate / (1 - 0.9**t), 1 / (1 - 0.999**t)
            w = jax.tree.map(lambda w, m, v: w - rate * m / (jnp.sqrt(v * scale) + 1e-8), w, m, v)
            return (w, m, v, t + 1), value

        moments = (jax.tree.map(jnp.zeros_like, weights) for _ in range(2))
        self.update, self.state = update, (weights, *moments, jnp.float32(1))

    def learn(self, step: int) -> float:
        images, labels = self.learner.batch(step)
        self.state, loss = self.update(self.state, images[..., None], labels.astype(np.int32))
        return float(loss)


def torch_images(learner: Learner) -> torch.Tensor:
    return torch.from_numpy(as_inputs(learner.data.images)[:, None])
