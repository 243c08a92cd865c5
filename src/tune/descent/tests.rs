use super::*;
use crate::math::{FilterWindow, noise};

const CHANNELS: usize = 32;

/// A strided block, a residual one, and a last widening layer.
fn small_stage() -> Vec<LayerBlock<LayerWeights>> {
    let mut seed = 0;
    let mut layer = |size: usize, stride, depth, outputs, relu| {
        seed += 2;
        LayerWeights {
            window: FilterWindow { size, stride },
            relu,
            filters: noise(depth, outputs, seed) / (depth as f32).sqrt(),
            bias: noise(1, outputs, seed + 1).iter().map(|it| 0.2 * it).collect(),
        }
    };
    let mut bottleneck = |size: usize, stride| LayerBlock {
        layers: vec![
            layer(3, 1, 9, CHANNELS, false),
            layer(1, 1, CHANNELS, 64, true),
            layer(size, stride, size * size, 64, true),
            layer(1, 1, 64, CHANNELS, false),
        ],
        residual: stride == 1,
    };
    let mut blocks = vec![bottleneck(3, 2), bottleneck(5, 1)];
    blocks.push(LayerBlock { layers: vec![layer(1, 1, CHANNELS, 48, true)], residual: false });
    blocks
}

fn maps(count: usize, side: usize) -> Maps {
    let values = noise(count * side * side, CHANNELS, 99).into_iter().collect();
    Maps { side, channels: CHANNELS, values }
}

const CLASSES: [&[usize]; 4] = [&[0], &[2], &[1, 2], &[1]];

fn loss(learner: &mut Learner, maps: &Maps) -> f64 {
    let features = learner.forward(maps);
    let chances = learner.chances(&features).1.mapv(f64::from);
    let of_row = |(row, classes): (ndarray::ArrayView1<f64>, &[usize])| {
        let right: f64 = classes.iter().map(|&class| row[class]).sum();
        -f64::from(1.0 - SMOOTHING) * right.ln() - f64::from(SMOOTHING) * row.ln().mean().unwrap()
    };
    chances.rows().into_iter().zip(CLASSES).map(of_row).sum::<f64>() / CLASSES.len() as f64
}

fn parameters(learner: &mut Learner) -> Vec<&mut Parameter> {
    let mut all = vec![&mut learner.slopes, &mut learner.offsets];
    for layer in learner.blocks.iter_mut().flat_map(|block| &mut block.layers).skip(1) {
        let filters = layer.is_pointwise().then_some(&mut layer.filters);
        all.extend([&mut layer.norm.gain, &mut layer.norm.shift].into_iter().chain(filters));
    }
    all
}

#[test]
fn every_gradient_matches_finite_differences() {
    for side in [5, 6] {
        let maps = maps(CLASSES.len(), side);
        let mut learner = Learner::new(&small_stage(), 3, &maps);
        learner.slopes.values = noise(48, 3, 7) * 0.2;
        let features = learner.forward(&maps);
        learner.backward(&maps, &features, &CLASSES);
        for index in 0..parameters(&mut learner).len() {
            // Along the gradient itself, the slope is its length.
            let gradient = parameters(&mut learner)[index].gradient.clone();
            let length = gradient.pow2().sum().sqrt();
            let mut loss_after = |distance: f32| {
                parameters(&mut learner)[index]
                    .values
                    .scaled_add(distance / length.max(1e-12), &gradient);
                loss(&mut learner, &maps)
            };
            let [ahead, behind, _] = [1e-3, -2e-3, 1e-3].map(&mut loss_after);
            let slope = ((ahead - behind) / 2e-3) as f32;
            assert!((slope - length).abs() < 0.04 * length + 1e-3, "{index}: {slope} for {length}");
        }
    }
}

#[test]
fn before_any_step_it_gives_back_the_weights_that_it_was_given() {
    let (blocks, _) = Learner::new(&small_stage(), 3, &maps(4, 6)).finish();
    let layers =
        |blocks: Vec<LayerBlock<LayerWeights>>| blocks.into_iter().flat_map(|it| it.layers);
    for (found, given) in layers(blocks).zip(layers(small_stage())) {
        assert!((found.filters - given.filters).iter().all(|it| it.abs() < 1e-4));
        assert!(found.bias.iter().zip(given.bias).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}

#[test]
fn a_muon_step_is_about_as_long_in_every_direction() {
    for (rows, columns) in [(8, 40), (40, 8)] {
        let scales = Array1::from_shape_fn(8, |at| 0.7_f32.powi(at as i32));
        let wide = noise(8, 40, 1) * scales.insert_axis(Axis(1));
        let mut parameter = Parameter::new(Array2::zeros((rows, columns)));
        parameter.gradient =
            if rows < columns { wide } else { wide.t().as_standard_layout().into_owned() };
        let gradient = parameter.gradient.clone();
        parameter.muon_step(40_f32.sqrt().recip());
        let step = nalgebra::DMatrix::from_fn(rows, columns, |i, j| parameter.values[[i, j]]);
        assert!(step.singular_values().iter().all(|it| (0.6..1.3).contains(it)));
        assert!((gradient * parameter.values).sum() < 0.0);
    }
}
