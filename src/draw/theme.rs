//! Colours and typefaces, for the screen and for saved pictures.

/// sRGB and opacity, not premultiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// For text on a label's full colour, in either theme.
    pub const INK: Self = Self::hex(0x11151f);
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// The colour that is `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        Self([0, 1, 2, 3].map(|i| (f32::from(self.0[i]) * (1.0 - share) + f32::from(other.0[i]) * share + 0.5) as u8))
    }

    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity.clamp(0.0, 1.0)) as u8])
    }

    /// The colour at `share` of the way along evenly spaced `stops`.
    pub fn along(stops: &[Self], share: f32) -> Self {
        let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
        let stop = (place as usize).min(stops.len() - 2);
        stops[stop].towards(stops[stop + 1], place - stop as f32)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Palette {
    pub dark: bool,
    pub window: Color,
    pub card: Color,
    /// Buttons, empty bars and blank units: a step away from `card`.
    pub well: Color,
    pub line: Color,
    pub text: Color,
    pub muted: Color,
    pub accent: Color,
    pub good: Color,
    pub warning: Color,
    pub danger: Color,
}

impl Palette {
    pub const DARK: Self = Self {
        dark: true,
        window: Color::hex(0x0f1219),
        card: Color::hex(0x191e29),
        well: Color::hex(0x262d3c),
        line: Color::hex(0x364054),
        text: Color::hex(0xf1f4f9),
        muted: Color::hex(0x9aa5b8),
        accent: Color::hex(0x7cb4ff),
        good: Color::hex(0x4ed19a),
        warning: Color::hex(0xffc35c),
        danger: Color::hex(0xff7570),
    };

    pub const LIGHT: Self = Self {
        dark: false,
        window: Color::hex(0xeceff5),
        card: Color::hex(0xffffff),
        well: Color::hex(0xe6eaf2),
        line: Color::hex(0xccd3e0),
        text: Color::hex(0x18202f),
        muted: Color::hex(0x5a667b),
        accent: Color::hex(0x2362d1),
        good: Color::hex(0x14915f),
        warning: Color::hex(0x9a5b00),
        danger: Color::hex(0xcc2f2f),
    };
}

/// The typeface's regular and bold weights, and one that has the signs they lack, such as ♯ and arrows.
pub struct Typefaces {
    pub regular: &'static [u8],
    pub bold: &'static [u8],
    pub signs: &'static [u8],
}

impl Typefaces {
    pub(super) const CSS_FAMILIES: &str = "Noto Sans, DejaVu Sans, sans-serif";

    pub fn embedded() -> Self {
        Self { regular: notosans::REGULAR_TTF, bold: notosans::BOLD_TTF, signs: dejavu::sans::regular() }
    }
}
