use plotters::prelude::*;
use sphincs_core::slh_dsa::Revision;

use super::search::{CostModel, Outcome};
use super::set::ParameterSet;
use crate::algorithm::slh_dsa::SlhSet;

impl Outcome {
    /// The front as an SVG chart of signing cost against size, with the sets of FIPS 205 and of
    /// round 2 marked.
    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let point =
            |set: &ParameterSet| (set.signature_len() as f64, self.search.model.cost(set) as f64);
        let marked = |revision| {
            let sets = SlhSet::named(revision).filter(|set| set.params.n == self.search.n());
            let mut marks: Vec<_> = sets
                .filter_map(|set| Some((set.short_name()?, point(&ParameterSet(set)))))
                .collect();
            marks.sort_by_key(|mark| mark.0);
            marks.dedup_by_key(|mark| mark.0);
            marks
        };
        let front: Vec<_> = self.front().iter().map(point).collect();
        let groups = [
            ("FIPS 205", RED, -16, marked(Revision::Fips205)),
            ("round 2", RGBColor(0, 128, 0), 4, marked(Revision::Round2)),
        ];
        let all = || {
            front.iter().chain(groups.iter().flat_map(|group| group.3.iter().map(|mark| &mark.1)))
        };
        let span = |value: fn(&(f64, f64)) -> f64, margin: f64| {
            all().map(value).fold(f64::MAX, f64::min) / margin
                ..all().map(value).fold(0.0, f64::max) * margin
        };

        let area = SVGBackend::with_string(svg, (900, 600)).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .caption(
                format!("SPHINCS+ parameter sets with n = {}", self.search.n()),
                ("sans-serif", 22),
            )
            .margin(20)
            .x_label_area_size(45)
            .y_label_area_size(70)
            .build_cartesian_2d(
                span(|point| point.0, 1.15),
                span(|point| point.1, 2.0).log_scale(),
            )?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(("sans-serif", 14))
            .x_desc("signature bytes")
            .x_label_formatter(&|bytes| format!("{bytes:.0}"))
            .y_desc(if self.search.model == CostModel::Paper {
                "SHAKE256 calls to sign (the paper's count)"
            } else {
                "hash calls to sign"
            })
            .y_label_formatter(&|calls| format!("{calls:.0e}"))
            .draw()?;
        let line = LineSeries::new(front.iter().copied(), BLUE.filled()).point_size(2);
        chart
            .draw_series(line)?
            .label("Pareto front")
            .legend(|(x, y)| Circle::new((x + 8, y), 3, BLUE.filled()));
        for (label, color, rise, marks) in &groups {
            let marks = marks.iter().map(|&(name, at)| {
                let text = Text::new(name, (8, *rise), ("sans-serif", 14).into_font().color(color));
                EmptyElement::at(at) + Circle::new((0, 0), 5, color.filled()) + text
            });
            chart
                .draw_series(marks)?
                .label(*label)
                .legend(|(x, y)| Circle::new((x + 8, y), 5, color.filled()));
        }
        let mut legend = chart.configure_series_labels();
        legend
            .position(SeriesLabelPosition::UpperRight)
            .label_font(("sans-serif", 14))
            .background_style(WHITE)
            .border_style(BLACK)
            .draw()?;
        Ok(area.present()?)
    }
}
