//! COCO's JSON, with one annotation for each label of each image.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::{Value, json};

use super::Painting;
use super::run_lengths::{Shape, Tracer};
use crate::project::{Image, ImagePath, LabelId, LabelTree};

/// No label ever gets this number.
const UNLABELLED: u32 = u32::MAX;

#[derive(Debug, Serialize)]
pub struct Coco {
    info: Value,
    licenses: [Value; 0],
    categories: Vec<Value>,
    images: Vec<Value>,
    annotations: Vec<Annotation>,
    /// How many images so far have each path, less its ending.
    #[serde(skip)]
    stems: HashMap<String, usize>,
}

#[derive(Debug, Serialize)]
struct Annotation {
    id: usize,
    image_id: usize,
    category_id: u32,
    /// Training tools pass over crowds.
    iscrowd: u8,
    #[serde(flatten)]
    shape: Shape,
}

impl Coco {
    pub fn new(labels: &LabelTree, description: &str) -> Self {
        let categories = labels.iter().map(|(id, label)| {
            let supercategory = labels.name(label.parent.unwrap_or(id));
            json!({ "id": category(id), "name": label.name, "supercategory": supercategory })
        });
        Self {
            info: json!({ "description": description }),
            licenses: [],
            categories: categories.collect(),
            images: Vec::new(),
            annotations: Vec::new(),
            stems: HashMap::new(),
        }
    }

    /// Lists the image once for each of its paths, and returns the ids that it got.
    pub fn add(&mut self, image: &Image, paths: &[ImagePath], painting: &Painting) -> Vec<usize> {
        let mut tracer = Tracer::new();
        painting.draw(
            [image.width, image.height],
            |paint| paint.label.map_or(UNLABELLED, category),
            |row| tracer.push_row(row),
        );
        let mut shapes = tracer.finish();
        shapes.remove(&UNLABELLED);

        let list = |place: &ImagePath| {
            // Ids start at one, since COCO's evaluation takes zero for no match.
            let image_id = self.images.len() + 1;
            // Datumaro refuses two images of one stem, and a `./` in front finds the same file.
            let stem = place.path.rsplit_once('.').map_or(&*place.path, |(stem, _)| stem);
            let namesakes = self.stems.entry(stem.to_owned()).or_default();
            let file_name = "./".repeat(*namesakes) + &place.path;
            *namesakes += 1;
            self.images.push(json!({
                "id": image_id,
                "file_name": file_name,
                "width": image.width,
                "height": image.height,
                "hash": hex::encode(image.hash.0),
            }));
            for (&category_id, shape) in &shapes {
                let (id, shape) = (self.annotations.len() + 1, shape.clone());
                self.annotations.push(Annotation { id, image_id, category_id, iscrowd: 0, shape });
            }
            image_id
        };
        paths.iter().map(list).collect()
    }

    pub fn finish(self) -> Vec<u8> {
        serde_json::to_vec(&self).expect("records are plain data")
    }
}

/// Training and annotation tools take category zero for the background.
fn category(label: LabelId) -> u32 {
    label.0 + 1
}
