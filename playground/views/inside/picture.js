// Shows HTML, reports which `data-pick` was clicked, and lights the wires into the one pointed at.

export default function ({ parentElement, data, setTriggerValue }) {
  const picture = parentElement.querySelector(".picture");
  if (picture.shown !== data) picture.innerHTML = picture.shown = data;
  const pickOf = (event) => event.target.closest("[data-pick]")?.dataset.pick;

  picture.onclick = (event) => pickOf(event) && setTriggerValue("pick", pickOf(event));
  picture.onpointerover = (event) => {
    for (const wire of picture.querySelectorAll("[data-to]")) {
      wire.classList.toggle("lit", wire.dataset.to === pickOf(event));
    }
  };
}
