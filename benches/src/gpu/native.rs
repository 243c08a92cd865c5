//! The GPU against all cores, with no browser. The program needs only the built site beside it.

use std::thread;
use std::time::Instant;

use anyhow::Result;
use coppice::gpu::{Adapters, Gpu, GpuExtractor, Task, Trial};
use coppice::vision::{Extractor, Network, Picture};
use futures::executor::block_on;

use super::{LEAST_COSINE, NETWORKS, check, packed, squares, target, title};
use crate::Bench;
use crate::report::{Figure, medians};

const PICTURES: usize = 256;

pub fn run(bench: &Bench) -> Result<()> {
    for network in NETWORKS {
        let title = network.traits().title;
        bench.report.attempt(title, || compare(bench, network, &packed(network)?));
    }
    Ok(())
}

fn compare(bench: &Bench, network: Network, packed: &[u8]) -> Result<()> {
    let gpu = block_on(Gpu::open(Adapters::SoftwareToo))?;
    let (adapter, is_software) = (gpu.name.clone(), gpu.is_software);
    eprintln!("{adapter}: {:?}", gpu.abilities);
    let pictures = squares(bench, if is_software { 2 } else { PICTURES })?;
    let pixels = Vec::from_iter(pictures.iter().map(Picture::rgb)).concat();
    let cores =
        (0..thread::available_parallelism()?.get()).map(|_| Extractor::new(network, &mut &*packed));
    let mut cores = cores.collect::<Result<Vec<_>, _>>()?;
    let trial = Trial::new(Task { network, is_for_regions: false }, &mut cores[0]);
    let mut gpu = block_on(GpuExtractor::new(gpu, &mut &*packed, &trial))?;

    let each = |began: Instant| began.elapsed().as_secs_f64() * 1e3 / pictures.len() as f64;
    let [ours, processor] = medians(if is_software { 1 } else { bench.options.rounds }, || {
        let began = Instant::now();
        let found = block_on(gpu.describe(&pixels, &[]))?.concat();
        let (ours, began) = (each(began), Instant::now());
        let expected = on_all_cores(&mut cores, &pictures);
        let processor = each(began);
        check(network.traits().title, &found, &expected, LEAST_COSINE).map(|()| [ours, processor])
    })?;
    let figure = Figure::time(title(network, &adapter, is_software, gpu.batch()), ours);
    let figure = figure.against(format!("on {} cores", cores.len()), processor);
    bench.report.add(figure.target(target(network, is_software, 10.0)));
    Ok(())
}

fn on_all_cores(cores: &mut [Extractor], pictures: &[Picture]) -> Vec<Vec<f32>> {
    let shares = pictures.chunks(pictures.len().div_ceil(cores.len()));
    thread::scope(|scope| {
        let threads = Vec::from_iter(cores.iter_mut().zip(shares).map(|(core, share)| {
            scope.spawn(move || Vec::from_iter(share.iter().map(|picture| core.describe(picture))))
        }));
        threads.into_iter().flat_map(|thread| thread.join().expect("it does not panic")).collect()
    })
}
