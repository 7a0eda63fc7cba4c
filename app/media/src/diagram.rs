use std::time::Duration;

use merman::svg::{
    MeasurementProfileId, RootBackgroundPostprocessor, SvgPipeline, TextMeasurementPolicy, TextMeasurementProfile,
    TextMeasurementProfileIdentity,
};
use merman::{Engine, MermaidConfig, RenderOutput, RenderRequest, Renderer, SvgRequest};
use resvg::usvg;
use serde_json::json;

use crate::{Cancel, Picture, Result, labels};

const PATIENCE: Duration = Duration::from_secs(20);

/// The page's colours, as `#RRGGBB`, so that a diagram looks like part of it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Palette {
    pub is_dark: bool,
    pub page: String,
    pub text: String,
    pub line: String,
    pub node: String,
    pub group: String,
    /// Pale, to be written on.
    pub series: Vec<String>,
    /// Strong, for a chart's lines and bars.
    pub inks: Vec<String>,
}

impl Picture {
    pub fn from_mermaid(source: &str, palette: &Palette, cancel: &Cancel) -> Result<Self> {
        let drawn = draw(source, palette, cancel);
        let drawn = drawn.or_else(|cause| draw(&spelled_out(source), palette, cancel).map_err(|_| cause));
        Ok(Self::from_tree(drawn?))
    }
}

/// With two things that Mermaid takes written as merman needs them: `a@b` in a label, and a class on one line.
fn spelled_out(source: &str) -> String {
    let mut spelled = String::new();
    for line in source.lines() {
        let class = line.trim().strip_prefix("class ").and_then(|rest| rest.strip_suffix('}')?.split_once('{'));
        if let Some((name, members)) = class {
            spelled += &format!("class {name}{{\n{}\n}}\n", members.replace(';', "\n"));
            continue;
        }
        for (at, character) in line.char_indices() {
            if character == '@' && line[at + 1..].starts_with(char::is_alphanumeric) {
                spelled += "#64;";
            } else {
                spelled.push(character);
            }
        }
        spelled.push('\n');
    }
    spelled
}

fn in_our_font() -> Result<TextMeasurementPolicy> {
    let identity = MeasurementProfileId::new("inter").and_then(|id| TextMeasurementProfileIdentity::new(id, "1"));
    let profile = TextMeasurementProfile::new(identity.map_err(|error| error.to_string())?, labels::measurer());
    Ok(TextMeasurementPolicy::uniform(profile))
}

pub(crate) fn draw(source: &str, palette: &Palette, cancel: &Cancel) -> Result<usvg::Tree> {
    let renderer = Renderer::new().with_engine(Engine::new().with_site_config(config(palette)));
    let pipeline = SvgPipeline::resvg_safe().with_postprocessor(RootBackgroundPostprocessor::new("transparent"));
    let mut request = SvgRequest { pipeline: Some(pipeline), ..Default::default() };
    request.environment = request.environment.with_text_measurement_policy(in_our_font()?);
    let request = RenderRequest::svg(source, cancel.0.child().with_deadline(PATIENCE), request);
    match renderer.with_parse_options(merman::ParseOptions::strict()).render(request) {
        Ok(RenderOutput::Svg(Some(svg))) => labels::parse_legibly(svg.svg(), &palette.page),
        Ok(_) => Err("its first line names no kind of diagram".to_owned()),
        Err(error) => Err(error.to_string()),
    }
}

fn config(Palette { is_dark, page, text, line, node, group, series, inks }: &Palette) -> MermaidConfig {
    let mut variables = json!({
        "darkMode": is_dark, "background": page, "fontFamily": "Inter", "fontSize": "14px",
        "primaryColor": node, "secondaryColor": group, "tertiaryColor": group,
        "primaryTextColor": text, "secondaryTextColor": text, "tertiaryTextColor": text, "textColor": text,
        "primaryBorderColor": line, "secondaryBorderColor": line, "tertiaryBorderColor": line, "lineColor": line,
        "edgeLabelBackground": page, "noteBkgColor": group, "noteTextColor": text, "noteBorderColor": line,
        "rowOdd": node, "rowEven": group, "pieStrokeColor": page, "pieOuterStrokeColor": page, "pieOpacity": "1",
    });
    variables["xyChart"] = json!({"backgroundColor": page, "plotColorPalette": inks.join(","), "titleColor": text});
    for axis in ["xAxis", "yAxis"] {
        for (part, color) in [("Label", text), ("Title", text), ("Tick", line), ("Line", line)] {
            variables["xyChart"][format!("{axis}{part}Color")] = json!(color);
        }
    }
    for (name, color) in [("doneTaskBkgColor", group), ("doneTaskBorderColor", line), ("signalColor", line)] {
        variables[name] = json!(color);
    }
    for (index, color) in series.iter().enumerate() {
        variables[format!("pie{}", index + 1)] = json!(color);
        variables[format!("cScale{index}")] = json!(color);
        variables[format!("git{index}")] = json!(color);
    }
    // Mermaid lets an edge show through its label.
    let css = format!(".edgeLabel rect {{ opacity: 1; }} .labelBkg {{ background-color: {page} !important; }}");
    let css = format!("{css} .grid .tick line {{ stroke: {line}; opacity: 0.4; }}");
    let gantt = json!({"useWidth": 760, "axisFormat": "%b %d"});
    let config = json!({"theme": "base", "look": "classic", "layout": "dagre", "fontFamily": "Inter", "themeVariables": variables, "themeCSS": css, "gantt": gantt});
    MermaidConfig::from_value(config)
}
