use std::time::Duration;

use merman::svg::{RootBackgroundPostprocessor, SvgPipeline};
use merman::{Engine, MermaidConfig, OperationControl, RenderOutput, RenderRequest, Renderer, SvgRequest};
use serde_json::json;

use crate::{Picture, Result};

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
    pub series: Vec<String>,
}

impl Picture {
    pub fn from_mermaid(source: &str, palette: &Palette) -> Result<Self> {
        let renderer = Renderer::new().with_engine(Engine::new().with_site_config(config(palette)));
        let pipeline = SvgPipeline::resvg_safe().with_postprocessor(RootBackgroundPostprocessor::new("transparent"));
        let request = SvgRequest { pipeline: Some(pipeline), ..Default::default() };
        let request = RenderRequest::svg(source, OperationControl::new().with_deadline(PATIENCE), request);
        match renderer.with_parse_options(merman::ParseOptions::strict()).render(request) {
            Ok(RenderOutput::Svg(Some(svg))) => Self::from_svg(svg.svg().as_bytes()),
            Ok(_) => Err("its first line names no kind of diagram".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    }
}

fn config(Palette { is_dark, page, text, line, node, group, series }: &Palette) -> MermaidConfig {
    let mut variables = json!({
        "darkMode": is_dark, "background": page, "fontFamily": "Inter", "fontSize": "14px",
        "primaryColor": node, "secondaryColor": group, "tertiaryColor": group,
        "primaryTextColor": text, "secondaryTextColor": text, "tertiaryTextColor": text, "textColor": text,
        "primaryBorderColor": line, "secondaryBorderColor": line, "tertiaryBorderColor": line, "lineColor": line,
        "edgeLabelBackground": page, "noteBkgColor": group, "noteTextColor": text, "noteBorderColor": line,
        "rowOdd": node, "rowEven": group, "pieStrokeColor": page, "pieOuterStrokeColor": page, "pieOpacity": "1",
    });
    for (index, color) in series.iter().enumerate() {
        variables[format!("pie{}", index + 1)] = json!(color);
        variables[format!("cScale{index}")] = json!(color);
        variables[format!("git{index}")] = json!(color);
    }
    // Mermaid lets an edge show through its label.
    let css = format!(".edgeLabel rect {{ opacity: 1; }} .labelBkg {{ background-color: {page} !important; }}");
    let config = json!({"theme": "base", "look": "classic", "layout": "dagre", "fontFamily": "Inter", "themeVariables": variables, "themeCSS": css});
    MermaidConfig::from_value(config)
}
