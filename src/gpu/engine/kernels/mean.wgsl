const PIXELS = {{ pixels }}u;
const QUADS = {{ channels / 4 }}u;

@group(0) @binding(0) var<storage> input: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4f>;

@compute @workgroup_size(1, {{ THREADS }})
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = id.y / QUADS * PIXELS * QUADS + id.y % QUADS;
    if first + (PIXELS - 1u) * QUADS < arrayLength(&input) {
        var sum = vec4f();
        for (var pixel = 0u; pixel < PIXELS; pixel++) {
            sum += input[first + pixel * QUADS];
        }
        output[id.y] = sum / f32(PIXELS);
    }
}
