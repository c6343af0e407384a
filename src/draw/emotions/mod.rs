//! The pictures of emotion practice.

mod aim;
mod duet;
mod tries;

pub use aim::Aim;
pub use duet::Duet;
pub use tries::tries_chart;
