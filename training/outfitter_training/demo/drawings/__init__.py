"""One function a drawing, which the designs call by name."""

from outfitter_training.demo.drawings import accessories, bags, bottoms, dresses, outerwear, shoes, tops
from outfitter_training.demo.sketch import Sketch, Undyed


def draw(name: str) -> Undyed:
    modules = (tops, bottoms, dresses, outerwear, shoes, bags, accessories)
    sketch = Sketch()
    next(getattr(module, name) for module in modules if hasattr(module, name))(sketch)
    return sketch.finish()
