//! A trace, enlarged. In the world, a step's move is often a pixel or two.

use bevy::prelude::*;
use bevy_hitbox::{Trace, TraceAction};

use super::color_of;
use crate::{egui, names, overlay::egui_color};

const HEIGHT: f32 = 110.0;
const MARGIN: f32 = 18.0;
const NORMAL_LENGTH: f32 = 16.0;

/// A 3D move is seen from its side.
pub(super) fn show(ui: &mut egui::Ui, trace: &Trace, hovered: Option<usize>) {
    let points = || trace.entries.iter().flat_map(|it| [it.from, it.to]).map(|it| it - trace.end);
    let furthest = points().map(|it| it.xz()).max_by(|a, b| a.length().total_cmp(&b.length()));
    let way = furthest.and_then(Vec2::try_normalize).unwrap_or(Vec2::X);
    let right = if way.x < 0.0 { -way } else { way };
    let flat = |vector: Vec3| egui::vec2(vector.xz().dot(right), -vector.y);
    let extent = egui::Rect::from_points(&Vec::from_iter(points().map(|it| flat(it).to_pos2())));

    let size = egui::vec2(ui.available_width(), HEIGHT);
    let (response, painter) = ui.allocate_painter(size, egui::Sense::hover());
    let frame = response.rect;
    painter.rect_filled(frame, 2.0, ui.visuals().extreme_bg_color);
    let scale = (frame.shrink(MARGIN).size() / extent.size()).min_elem();
    if !scale.is_normal() {
        return;
    }
    let place = |point: Vec3| {
        frame.center() + scale * (flat(point - trace.end) - extent.center().to_vec2())
    };
    let font = egui::FontId::proportional(10.0);
    let caption = format!("{} across", names::number(frame.width() / scale));
    painter.text(
        frame.right_bottom(),
        egui::Align2::RIGHT_BOTTOM,
        caption,
        font.clone(),
        egui::Color32::GRAY,
    );

    for (index, entry) in trace.entries.iter().enumerate() {
        let is_wish = matches!(entry.action, TraceAction::Ask | TraceAction::Carry);
        let width = if hovered == Some(index) {
            4.0
        } else if is_wish {
            1.0
        } else {
            2.0
        };
        let stroke = egui::Stroke::new(width, egui_color(color_of(entry.action)));
        let from = place(entry.from);
        let along = match entry.normal.filter(|_| entry.from == entry.to) {
            Some(normal) => flat(normal) * NORMAL_LENGTH,
            None => place(entry.to) - from,
        };
        let (tip, direction) = (from + along, along.normalized());
        painter.line_segment([from, tip], stroke);
        for side in [-3.0, 3.0] {
            painter.line_segment([tip, tip - 6.0 * direction + side * direction.rot90()], stroke);
        }
        // A wish and the way that follows it often share a line.
        let beside = from + along / 2.0 + direction.rot90() * if is_wish { -9.0 } else { 9.0 };
        painter.text(beside, egui::Align2::CENTER_CENTER, index + 1, font.clone(), stroke.color);
    }
    painter.circle_filled(place(trace.end), 2.5, egui::Color32::WHITE);
}
