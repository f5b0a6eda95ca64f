import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import InputError
from core.experiment import Experiment
from core.stack import stack_text


def test_a_stack_can_be_written_as_the_textbook_does():
    text = "Conv 30×5×5, ReLU\n max-pool 2; Affine(100), relu, dense 10,"
    assert Experiment(layers=text).layers == "simple-cnn"
    strided = Experiment(layers="conv 4 3 stride 2 padding=1, average pool 3 stride=2, dense 10")
    assert strided.layers == "conv 4x3x3 stride=2 pad=1, avgpool 3 stride=2, dense 10"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layers": "conv 4x20, conv 4x20, dense 10"}, "Layer 2 .* larger than its 9×9 input"),
        ({"layers": "dense 5, maxpool 2, dense 10"}, "Layer 2 .* Move it before"),
        ({"layers": "dense 10, relu"}, "Layer 2 .* End the stack with dense 10"),
        ({"layers": "relu, dence 10"}, "Layer 2 .* no layer called 'dence'. Choose from"),
        ({"layers": "dense 0"}, "Layer 1 .* Units can't be '0'"),
        ({"layers": "relu 3, dense 10"}, "relu has no use for '3'"),
        ({"layers": "dense 10000, dense 10000, dense 10"}, "parameters, and the limit is"),
        ({"optimizer": "adamm"}, "no optimizer called 'adamm'"),
        ({"lr": 0}, "learning rate can't be 0"),
        ({"lr": "nan"}, "learning rate can't be 'nan'"),
        ({"init": "-1"}, "use he, xavier or a std"),
        ({"dropout": 1}, "Dropout can't be 1"),
        ({"batch_size": 1, "batch_norm": True}, "batch size of 2 or more"),
        ({"colour": "red"}, "no setting called 'colour'"),
    ],
)
def test_bad_settings_name_their_cause(settings, message):
    with pytest.raises(InputError, match=message):
        Experiment(**settings)


@given(
    st.text("convdeslupmax0123456789 =,-.×\n", max_size=30),
    st.sampled_from(list(Experiment.model_fields)),
)
def test_any_text_is_a_setting_or_a_one_line_complaint(text, name):
    try:
        experiment = Experiment(**{name: text})
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert Experiment(**experiment.as_text()) == experiment


def test_settings_survive_json_and_text():
    experiment = Experiment(
        optimizer="adam beta1=0.5", init=1e-5, batch_norm=True, rate_changes=[(5, 1e-6)], dropout=0
    )
    assert Experiment.model_validate_json(experiment.model_dump_json()) == experiment
    assert Experiment(**experiment.as_text()) == experiment


def test_the_dropout_setting_adds_layers_or_overrides_the_stacks_own():
    def layers(**settings):
        return stack_text(Experiment(**settings).architecture().layers)

    assert layers(layers="two-layer", dropout=0.2) == "dense 50, relu, dropout 0.2, dense 10"
    assert layers(layers="deep-cnn", dropout=0.2).endswith("relu, dropout 0.2, dense 10")
    assert "dropout" not in layers(layers="deep-cnn", dropout=0)
