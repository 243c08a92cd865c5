const LENGTH = {{ bytes / 16 }}u;
const STRIDE = {{ stride_bytes / 16 }}u;

@group(0) @binding(0) var<storage> input: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

@compute @workgroup_size(1, {{ THREADS }})
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.y < arrayLength(&output) {
        output[id.y] = input[id.y / LENGTH * STRIDE + id.y % LENGTH];
    }
}
