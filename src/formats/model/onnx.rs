//! A tuned network as an ONNX graph, which does to a picture just what the page does.

use prost::Message;

use super::schema::{
    AttributeProto as Attribute, Dimension, FLOAT, GraphProto, INT64, ModelProto, NodeProto,
    OperatorSetIdProto, TensorProto, UINT8, ValueInfoProto,
};
use crate::tune::{Flip, TunedNetwork};
use crate::vision::{IMAGENET_STATISTICS, LayerWeights};

/// The first in which `Resize` can smooth what it shrinks, with the file format of its time.
const OPSET: i64 = 18;
const IR_VERSION: i64 = 8;
/// The axes of a batch of maps.
const ROWS: i64 = 2;
const COLUMNS: i64 = 3;

/// The whole file.
pub fn write(network: &TunedNetwork) -> Vec<u8> {
    let mut graph = Graph::default();
    let square = graph.normalised_square("image", network.side);
    let flips =
        Vec::from_iter(network.flips.iter().map(|&it| graph.flip(&square, it, network.side)));
    let mut maps = graph.node("Concat", &Vec::from_iter(&flips), [Attribute::int("axis", 0)]);
    for block in &network.blocks {
        let output = block.layers.iter().fold(maps.clone(), |maps, it| graph.convolve(&maps, it));
        maps = if block.residual { graph.node("Add", &[&maps, &output], []) } else { output };
    }
    let axes = graph.integers(&[0, ROWS, COLUMNS]);
    let features = graph.node("ReduceMean", &[&maps, &axes], [Attribute::int("keepdims", 0)]);
    let (width, classes) = network.readout.slopes.dim();
    let slopes = graph.floats(&[width, classes], network.readout.slopes.iter().copied());
    let offsets = graph.floats(&[classes], network.readout.offsets.iter().copied());
    let product = graph.node("MatMul", &[&features, &slopes], []);
    let scores = graph.node("Add", &[&product, &offsets], []);
    graph.output("probabilities", "Softmax", &scores, classes);
    graph.output("features", "Identity", &features, width);

    let shape = vec![Dimension::free("height"), Dimension::free("width"), Dimension::fixed(3)];
    let input = vec![ValueInfoProto::tensor("image", UINT8, shape)];
    let model = ModelProto {
        ir_version: IR_VERSION,
        producer_name: "Coppice".into(),
        graph: GraphProto { name: "classifier".into(), input, ..graph.0 },
        opset_import: OperatorSetIdProto { version: OPSET },
    };
    model.encode_to_vec()
}

/// Each method adds to the graph, and gives the name of its result.
#[derive(Default)]
struct Graph(GraphProto);

impl Graph {
    /// Resizes as [`crate::vision::Picture::resized`] does: rows first, to whole bytes each time.
    fn normalised_square(&mut self, image: &str, side: usize) -> String {
        let floats = self.node("Cast", &[&image.to_owned()], [Attribute::int("to", FLOAT.into())]);
        let planes = self.node("Transpose", &[&floats], [Attribute::ints("perm", &[2, 0, 1])]);
        let first_axis = self.integers(&[0]);
        let mut picture = self.node("Unsqueeze", &[&planes, &first_axis], []);
        let ([black, white], unused) =
            ([0.0, 255.0].map(|it| self.floats(&[], [it])), String::new());
        // Whole shapes, since onnxruntime's optimiser mishandles a `Resize` of one named axis.
        let width = self.node("Shape", &[&picture], [Attribute::int("start", COLUMNS)]);
        let rest = self.integers(&[1, 3, side as i64]);
        let new_rows = self.node("Concat", &[&rest, &width], [Attribute::int("axis", 0)]);
        for size in [new_rows, self.integers(&[1, 3, side as i64, side as i64])] {
            let catmull_rom = [
                Attribute::text("mode", "cubic"),
                Attribute::float("cubic_coeff_a", -0.5),
                Attribute::int("antialias", 1),
                Attribute::int("exclude_outside", 1),
            ];
            let resized = self.node("Resize", &[&picture, &unused, &unused, &size], catmull_rom);
            let clipped = self.node("Clip", &[&resized, &black, &white], []);
            picture = self.node("Round", &[&clipped], []);
        }
        let means = self.floats(&[3, 1, 1], IMAGENET_STATISTICS.map(|it| 255.0 * it.0));
        let spreads = self.floats(&[3, 1, 1], IMAGENET_STATISTICS.map(|it| 255.0 * it.1));
        let centred = self.node("Sub", &[&picture, &means], []);
        self.node("Div", &[&centred, &spreads], [])
    }

    fn flip(&mut self, square: &str, flip: Flip, side: usize) -> String {
        let mut square = square.to_owned();
        for (axis, _) in [ROWS, COLUMNS].into_iter().zip(flip.reversed).filter(|it| it.1) {
            let backwards = self.integers(&Vec::from_iter((0..side as i64).rev()));
            square = self.node("Gather", &[&square, &backwards], [Attribute::int("axis", axis)]);
        }
        match flip.transposed {
            true => self.node(
                "Transpose",
                &[&square],
                [Attribute::ints("perm", &[0, 1, COLUMNS, ROWS])],
            ),
            false => square,
        }
    }

    fn convolve(&mut self, maps: &String, layer: &LayerWeights) -> String {
        let (size, outputs) = (layer.window.size, layer.bias.len());
        let (taps, inputs) = (size * size, layer.filters.nrows() / (size * size));
        let filters = layer.filters.to_shape((taps, inputs, outputs)).expect("whole taps");
        let filters = self.floats(&[outputs, inputs, size, size], filters.t().iter().copied());
        let bias = self.floats(&[outputs], layer.bias.iter().copied());
        let attributes = [
            Attribute::ints("kernel_shape", &[size as i64; 2]),
            Attribute::ints("strides", &[layer.window.stride as i64; 2]),
            Attribute::ints("pads", &[size as i64 / 2; 4]),
            Attribute::int("group", if layer.is_depthwise() { outputs as i64 } else { 1 }),
        ];
        let sums = self.node("Conv", &[maps, &filters, &bias], attributes);
        if layer.relu { self.node("Relu", &[&sums], []) } else { sums }
    }

    fn output(&mut self, name: &str, operator: &str, input: &String, length: usize) {
        self.node(operator, &[input], []);
        self.0.node.last_mut().expect("just added").output = name.into();
        self.0.output.push(ValueInfoProto::tensor(name, FLOAT, vec![Dimension::fixed(length)]));
    }

    fn node(
        &mut self,
        operator: &str,
        inputs: &[&String],
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> String {
        let output = format!("{}_{}", operator.to_lowercase(), self.0.node.len());
        self.0.node.push(NodeProto {
            input: inputs.iter().copied().cloned().collect(),
            output: output.clone(),
            op_type: operator.into(),
            attribute: attributes.into_iter().collect(),
        });
        output
    }

    fn floats(&mut self, shape: &[usize], values: impl IntoIterator<Item = f32>) -> String {
        self.constant(shape, FLOAT, values.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    fn integers(&mut self, values: &[i64]) -> String {
        self.constant(
            &[values.len()],
            INT64,
            values.iter().flat_map(|it| it.to_le_bytes()).collect(),
        )
    }

    fn constant(&mut self, shape: &[usize], data_type: i32, raw_data: Vec<u8>) -> String {
        let name = format!("constant_{}", self.0.initializer.len());
        let dims = shape.iter().map(|&size| size as i64).collect();
        self.0.initializer.push(TensorProto { dims, data_type, name: name.clone(), raw_data });
        name
    }
}
