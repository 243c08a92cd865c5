{{ output.directive() }}
{# Browsers demand this directive, and wgpu's own compiler rejects it. #}
{% if subgroups && cfg!(target_arch = "wasm32") %}
enable subgroups;
{% endif %}

// One workgroup has one token.
const THREADS = {{ threads }}u;
const QUADS = {{ width / 4 }}u;

@group(0) @binding(0) var<storage> input: array<vec4f>;
// The gains, and then the biases.
@group(0) @binding(1) var<storage> scaling: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4<{{ output }}>>;

var<workgroup> shares: array<f32, THREADS>;

// The mean of all values that the threads have summed.
fn mean(thread: u32, sum: vec4f) -> f32 {
    let share = dot(sum, vec4f(1.0));
    {% if subgroups %}
    return subgroupAdd(share) / f32(4u * QUADS);
    {% else %}
    workgroupBarrier();
    shares[thread] = share;
    workgroupBarrier();
    var total = 0.0;
    for (var other = 0u; other < THREADS; other++) {
        total += shares[other];
    }
    return total / f32(4u * QUADS);
    {% endif %}
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let first = group.y * QUADS;
    var sum = vec4f();
    for (var quad = thread; quad < QUADS; quad += THREADS) {
        sum += input[first + quad];
    }
    let centre = mean(thread, sum);
    var squares = vec4f();
    for (var quad = thread; quad < QUADS; quad += THREADS) {
        let offset = input[first + quad] - centre;
        squares += offset * offset;
    }
    let scale = inverseSqrt(mean(thread, squares) + {{ LAYER_NORM_EPSILON }});
    for (var quad = thread; quad < QUADS; quad += THREADS) {
        let standard = (input[first + quad] - centre) * scale;
        output[first + quad] = vec4<{{ output }}>(standard * scaling[quad] + scaling[QUADS + quad]);
    }
}
