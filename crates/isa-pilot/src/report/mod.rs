//! The page of an analysis.

mod tables;

use std::collections::HashMap;

use itertools::Itertools;
use sbst_report::{Atlas, Map, Report};

use crate::geometry::points;
use crate::matrix::sorted_by;
use crate::{Analysis, Summary};

/// More maps of one kind than this would only slow the page.
const MOST_MAPS: usize = 30;

impl Analysis {
    /// One HTML page with all maps and tables, which needs no other file.
    pub fn report(&self) -> Report {
        let (summary, atlas) = (self.summary(), self.atlas());
        let mut page = Report::new("Instance space");
        page.text(summary.outline()).text(summary.verdict());
        for note in &summary.notes {
            page.text(note);
        }
        self.add_benchmark(&mut page, &summary, &atlas);
        self.add_features(&mut page, &summary, &atlas);
        self.add_techniques(&mut page, &summary, &atlas);

        page.heading("Which technique to use").maps(&atlas, self.choice_maps());
        let is_held_out =
            self.validation.as_ref().is_some_and(|scores| scores.held_out == summary.instances);
        let caveat = match is_held_out {
            true => {
                "An instance was held out for its recommendation, but not for the classifiers' choice."
            }
            false => "The choices are by a model that has seen the instances, so they flatter it.",
        };
        page.text(format!("Instances with several best techniques: {}. {caveat}", summary.ties));
        if let Some(table) = summary.selector_table() {
            page.table(table);
        }
        page.table(summary.classifier_table());
        page
    }

    /// The instances in the first two coordinates, within the pruned boundary, for maps of your own.
    pub fn atlas(&self) -> Atlas {
        let places = points(self.coordinates.view());
        Atlas::new(self.data.instances.iter().zip(places), ["z1", "z2"])
            .outline(self.model.boundary().pruned.rings())
    }

    /// The best technique with its footprints, the recommended one, and the classifiers' choice.
    pub fn choice_maps(&self) -> [Map; 3] {
        // In one order for all three, so that a technique keeps its colour. The rarest may get none.
        let wins = self.outcomes.best.iter().counts();
        let rarity = |technique| -(wins.get(&technique).copied().unwrap_or(0) as f64);
        let ranking = sorted_by(self.outcomes.ranking.iter().copied(), rarity);
        let names = ranking.iter().map(|&technique| &self.model.techniques()[technique]);
        let place = |&technique: &usize| ranking.iter().position(|&other| other == technique);
        let best = Map::groups(
            "Best, with footprints",
            names.clone(),
            self.outcomes.best.iter().map(place),
        );
        let outlined = |map: Map, (group, &technique): (usize, &usize)| {
            map.region(group, self.model.footprints().best[technique].region.rings())
        };
        [
            ranking.iter().enumerate().fold(best, outlined),
            Map::groups("Recommended", names.clone(), self.recommended.iter().map(place)),
            Map::groups(
                "The classifiers' choice",
                names,
                self.space_choices.iter().map(|choice| place(choice.as_ref()?)),
            ),
        ]
    }

    fn add_benchmark(&self, page: &mut Report, summary: &Summary, atlas: &Atlas) {
        let all = &summary.adequacy.sources;
        let order = sorted_by(0..all.len(), |at| -(all[at].instances as f64));
        let sources = order.iter().map(|&at| &all[at].name);
        let places: HashMap<_, _> = sources.clone().zip(0..).collect();
        let by_source = match self.data.sources() {
            Some(own) => {
                Map::groups("Sources", sources, own.iter().map(|name| places.get(name).copied()))
            }
            None => Map::groups("Instances", ["all"], self.data.instances.iter().map(|_| Some(0))),
        };
        let gaps = summary.adequacy.gaps.iter().zip(1..);
        let by_source =
            gaps.fold(by_source, |map, (gap, number)| map.circle(number, gap.centre, gap.radius));
        let is_hard = self.outcomes.easy.iter().map(|&easy| Some((!easy).into()));
        let hardness =
            Map::groups("Easy and hard, with the hard footprint", ["easy", "hard"], is_hard);
        let hardness = hardness.region(1, self.model.footprints().hard.region.rings());
        page.heading("The benchmark").maps(atlas, [by_source, hardness]);
        if !self.model.boundary().pruned.rings().is_empty() {
            page.text(
                "The dashed line is the boundary, within which instances could lie if correlated \
                 features agree. The circles are its largest empty regions.",
            );
        }
        page.text("Point at an instance to see its name.");
        page.table(summary.source_table());
        if !summary.adequacy.gaps.is_empty() {
            page.text("Instances with these features would fill the empty regions:")
                .table(summary.gap_table());
        }
        if self.coordinates.ncols() == 3 {
            let side = self.coordinates.rows().into_iter().map(|z| [z[0], z[2]]);
            let side = Atlas::new(self.data.instances.iter().zip(side), ["z1", "z3"]);
            page.text("All other maps show the plane that predicts performance best. This is from its side:");
            page.maps(&side, self.choice_maps().into_iter().skip(1));
        }
    }

    fn add_features(&self, page: &mut Report, summary: &Summary, atlas: &Atlas) {
        let maps = self.model.selection().features.iter().take(MOST_MAPS).map(|&feature| {
            let values = self.data.features.values().column(feature).to_vec();
            Map::values(&self.model.features()[feature], &values, &values)
        });
        page.heading("Features").maps(atlas, maps).table(summary.feature_table());
    }

    fn add_techniques(&self, page: &mut Report, summary: &Summary, atlas: &Atlas) {
        let (results, shown) =
            (self.data.performance.values(), self.outcomes.ranking.iter().take(MOST_MAPS));
        let (names, all) = (self.model.techniques(), results.iter().copied().collect_vec());
        let by_result = |&technique: &usize| {
            Map::values(&names[technique], &results.column(technique).to_vec(), &all)
        };
        page.heading("Results").maps(atlas, shown.clone().map(by_result));

        let by_goodness = |&technique: &usize| {
            let footprint = &self.model.footprints().good[technique];
            let title =
                format!("{}: {} of the area", names[technique], tables::percent(footprint.area));
            let is_bad =
                self.outcomes.good.column(technique).into_iter().map(|&good| Some((!good).into()));
            Map::groups(title, ["good", "bad"], is_bad).region(0, footprint.region.rings())
        };
        page.heading("Footprints")
            .maps(atlas, shown.map(by_goodness))
            .table(summary.technique_table());
        page.text(
            "Area and density are relative to the convex hull of all instances. Purity is the share of a \
             footprint's instances on which the technique is good, or best.",
        );
    }
}
