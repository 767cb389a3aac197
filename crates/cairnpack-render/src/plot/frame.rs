//! What surrounds the data: heading, legend and axes.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::marks::{self, Canvas};
use super::style::{Area, Drawn, FINE, INK, font, legible};
use super::{Panel, Series, axis};

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with grey for their yellow.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];
const GRID: RGBColor = RGBColor(238, 238, 240);

// Lengths, in pixels of the page.
const MARGIN: i32 = 14;
const LINE_HEIGHT: i32 = 19;
const SWATCH: i32 = 22;
const CHARACTER_WIDTH: i32 = 8;
const LEAST_WIDTH: i32 = 640;
const MOST_WIDTH: i32 = 1280;
/// The width that is not between the axes, at most.
const BESIDE_AXES: i32 = 120;

const MOST_TICKS: usize = 10;
const MOST_LEGEND_ROWS: i32 = 5;

/// The width that leaves room for the names of the categories.
pub fn width(panel: &Panel) -> i32 {
    let longest = panel.categories.iter().map(|name| name.chars().count() + 1).max().unwrap_or(0);
    let characters = (longest * panel.categories.len()).min(MOST_WIDTH as usize) as i32;
    (BESIDE_AXES + characters * CHARACTER_WIDTH).clamp(LEAST_WIDTH, MOST_WIDTH)
}

fn coloured(panel: &Panel) -> impl Iterator<Item = (&Series, RGBColor)> {
    let data = panel.series.iter().filter(|series| series.is_data()).enumerate();
    data.map(|(i, series)| (series, PALETTE[series.colour.unwrap_or(i) % PALETTE.len()]))
}

pub fn draw(panel: &Panel, area: &Area) -> Drawn {
    let exponents = panel.is_logarithmic.then(|| axis::in_exponents(panel));
    let panel = exponents.as_ref().unwrap_or(panel);
    let spans = [0, 1].map(|axis| axis::span(panel, axis));
    let [x_number, y_number] = spans.each_ref().map(|span| axis::tick_writer(span, MOST_TICKS));
    let y_tick = |y: &f64| if panel.is_logarithmic { axis::power_of_ten(*y) } else { y_number(y) };
    let mut y_ends = [spans[1].start, spans[1].end];
    let mut y_ticks = MOST_TICKS;
    if panel.is_logarithmic {
        y_ends = [y_ends[0].ceil(), y_ends[1].floor()];
        y_ticks = y_ticks.min((y_ends[1] - y_ends[0]) as usize + 1);
    }
    let digits = y_ends.map(|end| y_tick(&end).chars().count());
    let left = 40 + CHARACTER_WIDTH * digits[0].max(digits[1]) as i32;
    let room = (area.dim_in_pixel().0 as i32 / FINE - BESIDE_AXES) / CHARACTER_WIDTH;
    let room = room as usize;

    let mut top = MARGIN;
    draw_heading(panel, area, MARGIN + left, room, &mut top)?;
    let mut chart = ChartBuilder::on(area)
        .margin(MARGIN * FINE)
        .margin_top(top * FINE)
        .margin_right(2 * MARGIN * FINE)
        .x_label_area_size(46 * FINE)
        .y_label_area_size(left * FINE)
        .build_cartesian_2d(spans[0].clone(), spans[1].clone())?;

    let names = &panel.categories;
    let x_ticks = if names.is_empty() { MOST_TICKS } else { names.len().min(room / 3) };
    let x_tick = |x: &f64| match names.get(x.round() as usize) {
        Some(name) if (x - x.round()).abs() < 1e-6 => legible(name, room / x_ticks),
        _ if names.is_empty() => x_number(x),
        _ => String::new(),
    };
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID.stroke_width(FINE as u32))
        .axis_style(INK.stroke_width(FINE as u32))
        .set_all_tick_mark_size(4 * FINE)
        .label_style(font(15))
        .axis_desc_style(font(17))
        .x_labels(x_ticks)
        .y_labels(y_ticks)
        .x_label_formatter(&x_tick)
        .y_label_formatter(&y_tick)
        .x_desc(legible(&panel.axis_titles[0], room))
        .y_desc(legible(&panel.axis_titles[1], 48))
        .draw()?;

    let mut canvas = Canvas::new(chart.plotting_area().strip_coord_spec(), spans);
    let guides = || panel.series.iter().filter(|series| !series.is_data());
    let ends = guides().map(|series| canvas.draw_guide(series)).collect::<Drawn<Vec<_>>>()?;
    guides().zip(ends).try_for_each(|(series, end)| canvas.draw_label(series, &end))?;
    coloured(panel).try_for_each(|(series, colour)| canvas.draw_data(series, colour))
}

/// Draws the title and the legend above the axes, where they hide nothing, and moves `top` down.
fn draw_heading(panel: &Panel, area: &Area, left: i32, room: usize, top: &mut i32) -> Drawn {
    let anchor = Pos::new(HPos::Left, VPos::Center);
    let middle = |top: i32| (top + LINE_HEIGHT / 3) * FINE;
    if !panel.title.is_empty() {
        let title = legible(&panel.title, room);
        area.draw_text(&title, &font(18).pos(anchor), (left * FINE, middle(*top)))?;
        *top += LINE_HEIGHT + 5;
    }
    let (style, right) = (font(15).pos(anchor), area.dim_in_pixel().0 as i32 - MARGIN * FINE);
    let (mut x, mut rows) = (right, 0);
    for (series, colour) in coloured(panel).filter(|(series, _)| !series.label.is_empty()) {
        let label = legible(&series.label, room);
        let width = area.estimate_text_size(&label, &style)?.0 as i32 + (SWATCH + 6) * FINE;
        if x + width > right {
            if rows == MOST_LEGEND_ROWS {
                area.draw_text("…", &style, (x, middle(*top + (rows - 1) * LINE_HEIGHT)))?;
                break;
            }
            (x, rows) = (left * FINE, rows + 1);
        }
        let y = middle(*top + (rows - 1) * LINE_HEIGHT);
        marks::draw_swatch(area, series.kind, colour, [(x, y), (x + SWATCH * FINE, y)])?;
        area.draw_text(&label, &style, (x + (SWATCH + 6) * FINE, y))?;
        x += width + MARGIN * FINE;
    }
    *top += rows * LINE_HEIGHT + 4;
    Ok(())
}
