// Maps are square, with channels last, and padded with zeros.
struct Shape {
    input_side: u32,
    output_side: u32,
    input_quads: u32,
    output_quads: u32,
    size: u32,
    stride: u32,
    relu: u32,
    adds: u32,
}

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage> input: array<vec4f>;
// A row of outputs for each tap and input channel.
@group(0) @binding(2) var<storage> filters: array<vec4f>;
@group(0) @binding(3) var<storage> bias: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> output: array<vec4f>;

const OUTSIDE = 0xffffffffu;

// The input's column and row under the middle of an output pixel's window, and its picture.
fn centre(pixel: u32) -> vec3u {
    let row = pixel / shape.output_side;
    let place = vec2u(pixel % shape.output_side, row % shape.output_side);
    return vec3u(place * shape.stride, row / shape.output_side);
}

// Where the input's pixel under a tap begins. Left of or above the map, its place wraps round.
fn under(middle: vec3u, tap: vec2u) -> u32 {
    let place = middle.xy + tap - shape.size / 2u;
    let at = ((middle.z * shape.input_side + place.y) * shape.input_side + place.x) * shape.input_quads;
    let is_inside = all(place < vec2u(shape.input_side)) && at + shape.input_quads <= arrayLength(&input);
    return select(OUTSIDE, at, is_inside);
}

fn read(at: u32, quad: u32) -> vec4f {
    if at == OUTSIDE {
        return vec4f();
    }
    return input[at + quad];
}

fn finish(at: u32, sum: vec4f) {
    if at < arrayLength(&output) {
        var value = sum;
        if shape.adds != 0u {
            value += output[at];
        }
        output[at] = select(value, max(value, vec4f()), shape.relu != 0u);
    }
}

@compute @workgroup_size({{ Self::ACROSS }}, {{ Self::DOWN }})
fn main(@builtin(global_invocation_id) id: vec3u) {
    let quads = shape.output_quads;
    if id.x >= quads {
        return;
    }
    let first = id.y * {{ Self::RUN }}u;
    {% for pixel in 0..Self::RUN %}
    let middle_{{ pixel }} = centre(first + {{ pixel }}u);
    var sum_{{ pixel }} = bias[id.x];
    {% endfor %}

    var filter_at = id.x;
    for (var y = 0u; y < shape.size; y++) {
        for (var x = 0u; x < shape.size; x++) {
            {% for pixel in 0..Self::RUN %}
            let at_{{ pixel }} = under(middle_{{ pixel }}, vec2u(x, y));
            {% endfor %}
            {% if is_depthwise %}
            let weights = filters[filter_at];
            filter_at += quads;
            {% for pixel in 0..Self::RUN %}
            sum_{{ pixel }} += weights * read(at_{{ pixel }}, id.x);
            {% endfor %}
            {% else %}
            for (var quad = 0u; quad < shape.input_quads; quad++) {
                let weights = mat4x4f(
                    filters[filter_at], filters[filter_at + quads],
                    filters[filter_at + 2u * quads], filters[filter_at + 3u * quads]
                );
                filter_at += 4u * quads;
                {% for pixel in 0..Self::RUN %}
                sum_{{ pixel }} += weights * read(at_{{ pixel }}, quad);
                {% endfor %}
            }
            {% endif %}
        }
    }
    {% for pixel in 0..Self::RUN %}
    finish((first + {{ pixel }}u) * quads + id.x, sum_{{ pixel }});
    {% endfor %}
}
