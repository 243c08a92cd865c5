{{ output.directive() }}

const GRID = {{ patching.grid }}u;
const PATCH_SIDE = {{ patching.patch_side }}u;
const CLASS_TOKENS = {{ patching.class_tokens }}u;
const TOKENS = CLASS_TOKENS + GRID * GRID;
const QUADS = {{ depth / 4 }}u;
const MEANS = vec3f({% for channel in patching.statistics %}{{ channel.0 }},{% endfor %});
const SPREADS = vec3f({% for channel in patching.statistics %}{{ channel.1 }},{% endfor %});

@group(0) @binding(0) var<storage> pixels: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4<{{ output }}>>;

// A patch is made of strips, one from each of its rows of pixels.
fn value(row: u32, column: u32) -> f32 {
    const STRIP = 3u * PATCH_SIDE;
    if row % TOKENS < CLASS_TOKENS || column >= STRIP * PATCH_SIDE {
        return 0.0;
    }
    let place = row % TOKENS - CLASS_TOKENS;
    let y = (row / TOKENS * GRID + place / GRID) * PATCH_SIDE + column / STRIP;
    let at = (y * GRID + place % GRID) * STRIP + column % STRIP;
    return (unpack4x8unorm(pixels[at / 4u])[at % 4u] - MEANS[at % 3u]) / SPREADS[at % 3u];
}

@compute @workgroup_size(1, {{ THREADS }})
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y < arrayLength(&output) {
        let row = id.y / QUADS;
        let column = id.y % QUADS * 4u;
        output[id.y] = vec4<{{ output }}>(vec4f(
            value(row, column), value(row, column + 1u), value(row, column + 2u), value(row, column + 3u)
        ));
    }
}
