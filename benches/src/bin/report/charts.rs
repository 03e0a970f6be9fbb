//! The two kinds of chart.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Result;

const COLORS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(100, 100, 100),
];

/// A labelled value, and the number of its colour.
pub type Bar = (String, f64, usize);

/// Panels side by side with a bar for each row, whose labels they share. The longest bars are cut
/// off, so that one slow back end does not flatten the rest; each shows its value.
pub fn bars(path: &Path, title: &str, panels: &[(&str, Vec<Bar>)]) -> Result {
    const LABELS: i32 = 250;
    const PANEL: i32 = 260;
    let rows = panels.iter().map(|panel| panel.1.len()).max().unwrap_or(0) as i32;
    let area = SVGBackend::new(
        path,
        ((LABELS + PANEL * panels.len() as i32) as u32, (80 + 20 * rows) as u32),
    )
    .into_drawing_area();
    area.fill(&WHITE)?;
    let text = |text: &str, size: i32, side, at| {
        area.draw_text(
            text,
            &TextStyle::from(("sans-serif", size)).pos(Pos::new(side, VPos::Center)),
            at,
        )
    };
    text(title, 20, HPos::Left, (10, 20))?;
    for (left, (heading, bars)) in (LABELS..).step_by(PANEL as usize).zip(panels) {
        text(heading, 16, HPos::Left, (left, 52))?;
        let mut sorted: Vec<_> = bars.iter().map(|bar| bar.1).collect();
        sorted.sort_by(f64::total_cmp);
        let full = sorted.last().map_or(1.0, |longest| longest.min(6.0 * sorted[sorted.len() / 2]));
        for (middle, (label, value, color)) in (76..).step_by(20).zip(bars) {
            let right = left + 1 + (f64::from(PANEL - 70) * (value / full).min(1.0)) as i32;
            area.draw(&Rectangle::new(
                [(left, middle - 7), (right, middle + 7)],
                COLORS[color % COLORS.len()].filled(),
            ))?;
            text(
                &format!(
                    "{}{}",
                    if *value > full { "» " } else { "" },
                    crate::markdown::figure(*value)
                ),
                14,
                HPos::Left,
                (right + 5, middle),
            )?;
            if left == LABELS {
                text(label, 14, HPos::Right, (left - 8, middle))?;
            }
        }
    }
    Ok(area.present()?)
}

/// A family's name, and for each member its label, signature bytes and milliseconds.
pub type Family = (&'static str, Vec<(String, f64, f64)>);

/// Signing time against signature size.
pub fn scatter(path: &Path, title: &str, families: &[Family]) -> Result {
    let area = SVGBackend::new(path, (1000, 720)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 20))
        .margin(20)
        .x_label_area_size(45)
        .y_label_area_size(65)
        .build_cartesian_2d(-1_000.0..59_000.0, (0.005..5_000.0).log_scale())?;
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 14))
        .x_desc("signature bytes")
        .x_label_formatter(&|bytes| format!("{bytes:.0}"))
        .y_desc("milliseconds to sign")
        .y_label_formatter(&|millis| format!("{millis}"))
        .draw()?;
    let mut placed: Vec<(i32, i32)> = Vec::new();
    for ((name, members), color) in families.iter().zip(COLORS) {
        let mut marks = Vec::new();
        for (label, bytes, millis) in members {
            // A label moves down until it is clear of the others.
            let (x, y) = chart.backend_coord(&(*bytes, *millis));
            let clear = |drop: &i32| {
                placed
                    .iter()
                    .all(|other| (other.0 - x).abs() > 70 || (other.1 - y - drop).abs() > 10)
            };
            let drop = (0..).find(clear).unwrap_or(0);
            placed.push((x, y + drop));
            let text = Text::new(
                label.clone(),
                (7, drop - 5),
                ("sans-serif", 13).into_font().color(&color),
            );
            marks.push(
                EmptyElement::at((*bytes, *millis)) + Circle::new((0, 0), 4, color.filled()) + text,
            );
        }
        chart
            .draw_series(marks)?
            .label(*name)
            .legend(move |(x, y)| Circle::new((x + 8, y), 4, color.filled()));
    }
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::LowerRight)
        .label_font(("sans-serif", 14))
        .background_style(WHITE)
        .border_style(BLACK)
        .draw()?;
    Ok(area.present()?)
}
