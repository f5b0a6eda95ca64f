"""The pictures of the Inside page. An element with `data-pick` reports that value when clicked."""
