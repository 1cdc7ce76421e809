use std::fmt::Display;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::plot::Sheet;
use crate::{Atlas, Map, Plot, Table, printable};

/// One HTML page that holds all that it shows. Parts appear in the order in which they are added.
#[derive(Debug, Clone)]
pub struct Report {
    title: String,
    body: String,
    /// The places and names of each atlas's points.
    indexes: Vec<String>,
}

impl Report {
    /// A page with only a title.
    pub fn new(title: impl Display) -> Self {
        Self { title: shown(title), body: String::new(), indexes: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, heading: impl Display) -> &mut Self {
        self.add(html! { h2 { (shown(heading)) } })
    }

    /// Adds a paragraph. It keeps its line breaks, and is never read as markup.
    pub fn text(&mut self, text: impl Display) -> &mut Self {
        let lines: Vec<String> = text.to_string().lines().map(printable).collect();
        self.add(html! { p { (lines.join("\n")) } })
    }

    /// Adds a list of named values, such as the settings of a run.
    pub fn facts(
        &mut self,
        facts: impl IntoIterator<Item = (impl Display, impl Display)>,
    ) -> &mut Self {
        self.add(html! {
            dl { @for (name, value) in facts { dt { (shown(name)) } dd { (shown(value)) } } }
        })
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.add(table.to_markup())
    }

    /// Adds a plot.
    pub fn plot(&mut self, plot: Plot) -> &mut Self {
        self.add(html! { figure { (PreEscaped(plot.to_svg())) } })
    }

    /// Adds maps of the points of `atlas`, side by side.
    pub fn maps(&mut self, atlas: &Atlas, maps: impl IntoIterator<Item = Map>) -> &mut Self {
        let sheet = Sheet::new(atlas);
        let index = sheet.index();
        let number = self.indexes.iter().position(|known| *known == index).unwrap_or_else(|| {
            self.indexes.push(index);
            self.indexes.len() - 1
        });
        self.add(html! { div.maps { @for map in maps { (sheet.draw(&map, &index_id(number))) } } })
    }

    /// The whole page.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    // The policy holds from where it stands, so this is the only script that can run.
                    @if !self.indexes.is_empty() { script { (PreEscaped(include_str!("hover.js"))) } }
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (self.title) }
                    (PreEscaped(&self.body))
                    @for (number, index) in self.indexes.iter().enumerate() {
                        div hidden id=(index_id(number)) { (index) }
                    }
                }
            }
        };
        page.into_string()
    }

    fn add(&mut self, part: Markup) -> &mut Self {
        self.body += &part.0;
        self.body.push('\n');
        self
    }
}

fn index_id(number: usize) -> String {
    format!("index-{number}")
}

fn shown(text: impl Display) -> String {
    printable(&text.to_string())
}
