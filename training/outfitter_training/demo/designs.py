"""What the demo shop sells: its colours, the schemes that they are worn in, and its designs."""

from dataclasses import dataclass
from typing import Final

COLOURS: Final = {
    "white": "#f8f6f1", "cream": "#efe3cb", "sand": "#d9c3a0", "camel": "#c0935e", "tan": "#ad6f3f",
    "chocolate": "#63432f", "black": "#303034", "charcoal": "#55575e", "grey": "#b4b5b8", "navy": "#2f3e60",
    "indigo": "#3f5a85", "mid blue": "#6c90b8", "sky blue": "#b1cbe3", "sage": "#a6b598", "olive": "#74784a",
    "forest green": "#35584a", "mustard": "#d8a63e", "rust": "#b95f3b", "burgundy": "#7a2e3e", "red": "#c2413c",
    "blush": "#e9bfb7", "lilac": "#bfb0d6", "gold": "#e0b65c", "silver": "#cfd2d8",
}  # fmt: skip

# The colours of one look come from one scheme.
SCHEMES: Final = (
    ("white", "navy", "sky blue", "indigo", "sand", "tan", "gold"),
    ("white", "navy", "red", "mid blue", "tan", "gold"),
    ("cream", "camel", "chocolate", "sand", "tan", "white", "indigo", "gold"),
    ("cream", "olive", "rust", "sand", "tan", "chocolate", "gold"),
    ("black", "white", "grey", "charcoal", "silver"),
    ("black", "charcoal", "burgundy", "camel", "cream", "gold"),
    ("white", "blush", "sage", "cream", "sand", "mid blue", "tan", "gold"),
    ("forest green", "navy", "mustard", "cream", "chocolate", "indigo", "gold"),
    ("white", "lilac", "grey", "sky blue", "navy", "silver"),
)

_RANGES: Final = {
    "light": ("white", "sand", "sky blue", "sage", "blush", "navy", "lilac"),
    "jersey": ("white", "black", "navy", "grey", "olive", "rust", "sage", "red", "mustard"),
    "wool": ("cream", "camel", "navy", "grey", "forest green", "burgundy", "rust", "mustard", "charcoal"),
    "suiting": ("navy", "charcoal", "camel", "black", "chocolate", "forest green"),
    "twill": ("sand", "olive", "navy", "black", "rust", "forest green"),
    "silk": ("burgundy", "black", "blush", "forest green", "cream", "navy", "sage", "rust"),
    "summer": ("white", "sage", "red", "sky blue", "mustard", "blush", "rust", "navy"),
    "denim": ("indigo", "mid blue", "black", "sky blue"),
    "leather": ("tan", "black", "chocolate", "burgundy"),
    "sneaker": ("white", "navy", "grey", "sand", "black", "sage"),
    "straw": ("sand", "cream", "camel"),
    "metal": ("gold", "silver"),
}
_STYLES: Final = {"c": "casual", "f": "formal", "s": "sport"}
_SEASONS: Final = {"s": "summer", "w": "winter"}
_GENDERS: Final = {"w": "Women", "m": "Men", "u": "Unisex"}

BRANDS: Final = {
    "casual": ("Saltmarsh", "Field & Fallow", "Low Tide Supply"),
    "formal": ("Atelier Ombrelle", "Ninth Arcade"),
    "sport": ("Tempo Lane",),
}

# Under each place in a look and category:
# title | drawing | genders | styles | seasons | colours | patterns | material | price | description
_TABLE: Final = """
top: Shirts
Linen Shirt|shirt|wm|cf|s|light|striped|linen|69|Washed linen shirt with a soft collar and a chest pocket.
Oxford Shirt|shirt|wm|fc|sw|light|striped checked|cotton|75|Crisp oxford shirt with a curved hem.
Flannel Shirt|shirt|m|c|w|wool|checked|cotton|79|Brushed flannel shirt, heavy enough to wear open.
Resort Shirt|short_shirt|wm|c|s|summer|striped dotted|linen|59|Boxy short-sleeved shirt for hot days.
Silk Blouse|blouse|w|f|sw|silk|dotted|silk|119|Fluid blouse with a bow at the neck and full sleeves.
top: T-shirts
Everyday Tee|tee|wm|cs|sw|jersey|striped|cotton|29|Midweight jersey T-shirt with a ribbed neck.
Pocket Tee|pocket_tee|wm|c|s|summer|striped|cotton|32|Garment-dyed T-shirt with a patch pocket.
Long Sleeve Tee|long_tee|wm|c|sw|jersey|striped|cotton|45|Dense jersey T-shirt with long sleeves.
Pique Polo|polo|wm|cs|s|jersey|striped|cotton|55|Breathable polo shirt with a two-button placket.
top: Tops
Silk Cami|cami|w|fc|s|silk|dotted|silk|65|Bias-cut camisole on fine straps.
top: Knitwear
Merino Sweater|sweater|wm|fc|w|wool|striped|merino wool|95|Fine crew-neck sweater with ribbed edges.
Cable Knit Sweater|cable_sweater|wm|c|w|wool||wool|125|Chunky sweater in a fisherman's cable.
Cashmere Roll Neck Sweater|roll_neck|wm|f|w|wool|striped|cashmere|169|Soft sweater with a deep folded neck.
Cotton Cardigan|cardigan|wm|cf|sw|light|striped|cotton|89|V-neck cardigan with horn-look buttons.
top: Sweatshirts
Loopback Hoodie|hoodie|wm|sc|sw|jersey||cotton|75|Roomy hoodie with a pouch pocket.
bottom: Trousers
Tailored Trousers|trousers|wm|f|sw|suiting|checked|wool blend|119|Straight trousers with a pressed crease.
Wide Leg Trousers|wide_trousers|w|fc|sw|suiting|pinstriped|twill|109|High-waisted trousers with front pleats.
Linen Trousers|wide_trousers|wm|cf|s|light|pinstriped|linen|85|Airy trousers with a relaxed leg.
Classic Chinos|chinos|wm|cf|sw|twill||cotton|79|Tapered chinos with turned-up hems.
Loopback Joggers|joggers|wm|s|sw|jersey||cotton|65|Cuffed joggers with a drawcord.
bottom: Jeans
Straight Jeans|jeans|wm|c|sw|denim||denim|95|Five-pocket jeans in rigid denim.
Flared Jeans|flared_jeans|w|c|sw|denim||denim|99|High-rise jeans that widen from the knee.
Selvedge Jeans|cuffed_jeans|m|c|sw|denim||denim|129|Slim jeans, cut long to be turned up.
bottom: Shorts
Chino Shorts|shorts|wm|c|s|twill|pinstriped|cotton|55|Twill shorts with turned-up hems.
Track Shorts|track_shorts|wm|s|s|jersey||cotton|39|Light shorts with a drawcord and piping.
bottom: Skirts
Pleated Midi Skirt|pleated_skirt|w|fc|sw|silk|dotted|crepe|99|Knife-pleated skirt that falls to mid-calf.
Button Front Skirt|button_skirt|w|c|sw|twill|checked|cotton|69|A-line skirt with patch pockets.
one-piece: Dresses
Wrap Dress|wrap_dress|w|fc|sw|silk|dotted floral|crepe|139|Midi dress that ties at the waist.
Silk Slip Dress|slip_dress|w|f|s|silk|dotted|silk|159|Bias-cut dress on fine straps.
Tiered Sundress|sundress|w|c|s|summer|floral checked|cotton|99|Gathered dress in three light tiers.
Linen Shirt Dress|shirt_dress|w|cf|s|light|striped|linen|119|Belted dress, buttoned from collar to hem.
Ribbed Knit Dress|knit_dress|w|fc|w|wool|striped|merino wool|135|Column dress with a high neck.
outer: Blazers
Wool Blazer|blazer|wm|f|w|suiting|checked|wool|229|Two-button blazer with notched lapels.
Linen Blazer|blazer|wm|f|s|light|pinstriped|linen|189|Unlined blazer with flap pockets.
outer: Coats
Wool Coat|coat|wm|fc|w|suiting|checked|wool|299|Knee-length coat with a clean front.
Trench Coat|trench|wm|fc|w|twill||cotton|249|Double-breasted coat in showerproof gabardine.
outer: Jackets
Denim Jacket|trucker|wm|c|sw|denim||denim|115|Trucker jacket with contrast stitching.
Puffer Jacket|puffer|wm|sc|w|jersey||recycled nylon|189|Quilted jacket with a funnel neck.
shoes: Trainers
Court Trainers|trainers|wm|cs|sw|sneaker||leather|110|Low trainers on a stitched cupsole.
Retro Trainers|runners|wm|sc|sw|jersey||suede|120|Suede trainers with a gum sole.
shoes: Boots
Chelsea Boots|chelsea_boots|wm|cf|w|leather||leather|179|Pull-on boots with elastic sides.
Heeled Ankle Boots|heeled_boots|w|fc|w|leather||leather|189|Almond-toe boots on a block heel.
shoes: Shoes
Penny Loafers|loafers|wm|fc|sw|leather||leather|159|Loafers with an apron toe and a stacked heel.
Derby Shoes|derbies|m|f|sw|leather||leather|185|Welted shoes with a capped toe.
Pointed Pumps|pumps|w|f|sw|silk||suede|145|Pointed pumps on a slim heel.
Ballet Flats|ballet_flats|w|cf|s|silk||leather|99|Soft flats finished with a bow.
shoes: Sandals
Crossover Sandals|sandals|wm|c|s|leather||leather|85|Flat sandals on a cork footbed.
bag: Bags
Leather Tote|tote|w|fc|sw|leather||leather|195|Open tote that takes a laptop.
Saddle Bag|saddle_bag|w|cf|sw|leather||leather|149|Curved bag on a long strap.
Canvas Tote|canvas_tote|u|c|s|light|striped|canvas|45|Sturdy tote with leather handles.
Straw Basket Bag|basket|w|c|s|straw||straw|69|Woven bag for the market or the beach.
Canvas Backpack|backpack|u|cs|sw|twill||canvas|99|Backpack with a buckled flap.
Leather Briefcase|briefcase|m|f|sw|leather||leather|245|Slim briefcase with brass buckles.
accessory: Hats
Ribbed Beanie|beanie|u|cs|w|wool||wool|35|Ribbed beanie with a deep turn-up.
Straw Hat|straw_hat|u|c|s|straw||straw|55|Brimmed hat with a grosgrain band.
Baseball Cap|cap|u|sc|s|twill||cotton|29|Six-panel cap in washed twill.
accessory: Scarves
Lambswool Scarf|scarf|u|cf|w|wool|checked striped|wool|59|Long scarf with a twisted fringe.
accessory: Belts
Leather Belt|belt|wm|cf|sw|leather||leather|55|Bridle leather belt with a brass buckle.
accessory: Jewellery
Hoop Earrings|hoops|w|cf|sw|metal||plated brass|49|Light, rounded hoop earrings.
Pearl Drop Earrings|pearl_drops|w|f|sw|metal||plated brass|69|Earrings with a freshwater pearl each.
Coin Pendant Necklace|necklace|w|cf|sw|metal||plated brass|75|Fine necklace with a sunburst coin.
accessory: Watches
Field Watch|watch|wm|fc|sw|leather||leather|165|Three-hand watch on a stitched strap.
accessory: Sunglasses
Round Sunglasses|sunglasses|u|cf|s|leather||acetate|89|Acetate sunglasses with a keyhole bridge.
"""


@dataclass(frozen=True)
class Design:
    slot: str
    category: str
    title: str
    drawing: str
    genders: tuple[str, ...]
    styles: tuple[str, ...]
    seasons: tuple[str, ...]
    colours: tuple[str, ...]
    patterns: tuple[str, ...]
    material: str
    price: int
    description: str


def designs() -> list[Design]:
    found = []
    for line in _TABLE.strip().splitlines():
        if "|" not in line:
            slot, category = line.split(": ")
            continue
        title, drawing, genders, styles, seasons, colours, patterns, material, price, description = line.split("|")
        found.append(
            Design(
                slot, category, title, drawing,
                tuple(_GENDERS[letter] for letter in genders),
                tuple(_STYLES[letter] for letter in styles),
                tuple(_SEASONS[letter] for letter in seasons),
                _RANGES[colours], tuple(patterns.split()), material, int(price), description,
            )
        )  # fmt: skip
    return found
