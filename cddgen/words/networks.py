"""The poster's character models, Mimick and GWR. Each takes words in buckets of like length."""

from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp
from jaxtyping import Array, Float, Int
from ml_collections import ConfigDict

from cddgen.training.devices import by_rows
from cddgen.words.characters import PAD

Buckets = Sequence[Int[Array, "_ _"]]


class Lstm(nn.Module):
    """Returns the state after the last character. Padding, at either end, leaves it as it is."""

    hidden: int

    @nn.compact
    def __call__(
        self, table: Float[Array, "alphabet width"], characters: Int[Array, "words length"]
    ) -> Float[Array, "words hidden"]:
        # Projecting the alphabet is cheaper than projecting each character.
        inputs = nn.Dense(4 * self.hidden, name="input")(table)[characters.T]
        kernel = self.param("kernel", nn.initializers.orthogonal(), (self.hidden, 4 * self.hidden))

        def advance(state: Array, now: tuple[Array, Array]) -> tuple[Array, None]:
            (h, cell), (projected, real) = state, now
            enter, forget, out, new = jnp.split(projected + h @ kernel, 4, axis=-1)
            cell = nn.sigmoid(forget + 1) * cell + nn.sigmoid(enter) * jnp.tanh(new)
            after = jnp.stack([nn.sigmoid(out) * jnp.tanh(cell), cell])
            return jnp.where(real[None, :, None], after, state), None

        start = jnp.zeros((2, len(characters), self.hidden))
        return jax.lax.scan(advance, start, (inputs, characters.T != PAD))[0][0]


class Mimick(nn.Module):
    """Pinter et al.: a BiLSTM, then dense, tanh and dense."""

    alphabet: int
    width: int
    hidden: int
    dimensions: int

    @nn.compact
    def __call__(self, buckets: Buckets) -> Float[Array, "words dimensions"]:
        table = self.param("characters", nn.initializers.normal(1.0), (self.alphabet, self.width))
        forward, backward = Lstm(self.hidden, name="forward"), Lstm(self.hidden, name="backward")
        h = jnp.vstack(
            [jnp.hstack([forward(table, ids), backward(table, ids[:, ::-1])]) for ids in buckets]
        )
        h = jnp.tanh(nn.Dense(2 * self.hidden, name="inner")(h))
        return nn.Dense(self.dimensions, name="outer")(h)


class Gwr(nn.Module):
    """Kim et al.: convolutions of widths 1, 2 and so on, max pooling, and highway layers."""

    alphabet: int
    width: int
    filters: tuple[int, ...]
    highways: int
    dimensions: int

    @nn.compact
    def __call__(self, buckets: Buckets) -> Float[Array, "words dimensions"]:
        table = self.param("characters", nn.initializers.normal(1.0), (self.alphabet, self.width))
        layers = [nn.Dense(n, name=f"width{k}") for k, n in enumerate(self.filters, 1)]

        def pooled(ids: Int[Array, "words length"]) -> Float[Array, "words filters"]:
            padded = jnp.pad(ids, ((0, 0), (0, len(layers))), constant_values=PAD)
            shifted = [padded[:, k : k + ids.shape[1]] for k in range(len(layers))]
            windows = table[jnp.stack(shifted, axis=-1)].reshape(*ids.shape, -1)
            maps = (layer(windows[..., : k * self.width]) for k, layer in enumerate(layers, 1))
            real = (ids != PAD)[..., None]
            return jnp.hstack([each.max(axis=1, where=real, initial=-1e4) for each in maps])

        h = jnp.tanh(by_rows(jnp.vstack([pooled(ids) for ids in buckets])))
        for n in range(self.highways):
            gate = nn.sigmoid(nn.Dense(h.shape[-1], name=f"gate{n}")(h) - 2)
            h = gate * nn.relu(nn.Dense(h.shape[-1], name=f"highway{n}")(h)) + (1 - gate) * h
        return nn.Dense(self.dimensions, kernel_init=nn.initializers.normal(0.005), name="outer")(h)


def network_for(config: ConfigDict, alphabet: int) -> Mimick | Gwr:
    width, dimensions = config.character_dimensions, config.dimensions
    if config.method == "lstm":
        return Mimick(alphabet, width, config.hidden, dimensions)
    return Gwr(alphabet, width, config.filters, config.highways, dimensions)
