{{ input.directive() }}
{% let threads = tile.down * tile.across %}
{% let input_loads = tile.down * tile.rows * self.slab() / 4 / threads %}
{% let weight_loads = self.slab() * tile.across * tile.quads / threads %}

alias Quad = vec4<{{ input }}>;
alias Packed = {% if is_bytes %} u32 {% else %} vec2u {% endif %};

const THREADS = {{ threads }}u;
const DOWN = {{ tile.down }}u;
const ACROSS = {{ tile.across }}u;
const TILE_ROWS = DOWN * {{ tile.rows }}u;
const TILE_QUADS = ACROSS * {{ tile.quads }}u;
// A slab is the part of the depth that is in shared memory at once.
const SLAB = {{ self.slab() }}u;
const SLAB_QUADS = SLAB / 4u;
const SLABS = {{ depth / self.slab() }}u;
const INPUT_QUADS = {{ depth / 4 }}u;
const WEIGHT_QUADS = {{ width.next_multiple_of(Tile::COLUMNS) / 4 }}u;
const OUTPUT_QUADS = {{ width / 4 }}u;

@group(0) @binding(0) var<storage> input: array<Quad>;
@group(0) @binding(1) var<storage> weights: array<Packed>;
// The factors, and then the biases.
@group(0) @binding(2) var<storage> scaling: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> output: array<vec4<{{ output }}>>;

var<workgroup> input_slab: array<Quad, SLAB_QUADS * TILE_ROWS>;
var<workgroup> weight_slab: array<Quad, SLAB * TILE_QUADS>;

fn unpacked(quad: Packed) -> Quad {
    {% if is_bytes %}
    return Quad(unpack4x8snorm(quad));
    {% else %}
    return Quad(vec4f(unpack2x16float(quad.x), unpack2x16float(quad.y)));
    {% endif %}
}

fn finish(row: u32, quad: u32, sum: vec4f) {
    let at = row * OUTPUT_QUADS + quad;
    if quad >= OUTPUT_QUADS || at >= arrayLength(&output) {
        return;
    }
    var value = sum * scaling[quad] + scaling[OUTPUT_QUADS + quad];
    {% if ending == Ending::Gelu %}
    let square = min(value * value, vec4f(36.0));
    let slope = {{ GELU_SLOPE[0] }} + square * ({{ GELU_SLOPE[1] }} + square * {{ GELU_SLOPE[2] }});
    value /= 1.0 + exp(min(-value * slope, vec4f(40.0)));
    {% else if ending == Ending::Add %}
    value += vec4f(output[at]);
    {% endif %}
    output[at] = vec4<{{ output }}>(value);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let x = thread % ACROSS;
    let y = thread / ACROSS;
    {% for row in 0..tile.rows %}{% for quad in 0..tile.quads %}
    var total_{{ row }}_{{ quad }} = vec4f();
    {% endfor %}{% endfor %}

    // Each thread fetches its share of the next slab while it multiplies this one.
    let last_row = arrayLength(&input) / INPUT_QUADS - 1u;
    {% for load in 0..input_loads %}
    let row_{{ load }} = (thread + {{ load }}u * THREADS) / SLAB_QUADS;
    let input_at_{{ load }} = min(group.y * TILE_ROWS + row_{{ load }}, last_row) * INPUT_QUADS + thread % SLAB_QUADS;
    var next_input_{{ load }} = input[input_at_{{ load }}];
    {% endfor %}
    {% for load in 0..weight_loads %}
    let weight_at_{{ load }} = (thread + {{ load }}u * THREADS) / TILE_QUADS * WEIGHT_QUADS + group.x * TILE_QUADS + thread % TILE_QUADS;
    var next_weight_{{ load }} = weights[weight_at_{{ load }}];
    {% endfor %}

    for (var slab = 0u; slab < SLABS; slab++) {
        {% for load in 0..input_loads %}
        input_slab[thread % SLAB_QUADS * TILE_ROWS + row_{{ load }}] = next_input_{{ load }};
        {% endfor %}
        {% for load in 0..weight_loads %}
        weight_slab[thread + {{ load }}u * THREADS] = unpacked(next_weight_{{ load }});
        {% endfor %}
        workgroupBarrier();

        let next = min(slab + 1u, SLABS - 1u);
        {% for load in 0..input_loads %}
        next_input_{{ load }} = input[input_at_{{ load }} + next * SLAB_QUADS];
        {% endfor %}
        {% for load in 0..weight_loads %}
        next_weight_{{ load }} = weights[weight_at_{{ load }} + next * SLAB * WEIGHT_QUADS];
        {% endfor %}

        // Half floats sum only one slab, since a longer run loses too much.
        {% for row in 0..tile.rows %}{% for quad in 0..tile.quads %}
        var sum_{{ row }}_{{ quad }} = {% if input == Scalar::Half %} Quad() {% else %} total_{{ row }}_{{ quad }} {% endif %};
        {% endfor %}{% endfor %}
        for (var step = 0u; step < SLAB_QUADS; step++) {
            {% for row in 0..tile.rows %}
            let input_{{ row }} = input_slab[step * TILE_ROWS + {{ row }}u * DOWN + y];
            {% endfor %}
            {% for lane in 0..4 %}{% for quad in 0..tile.quads %}
            {
                let weight = weight_slab[(4u * step + {{ lane }}u) * TILE_QUADS + {{ quad }}u * ACROSS + x];
                {% for row in 0..tile.rows %}
                sum_{{ row }}_{{ quad }} = fma(Quad(input_{{ row }}[{{ lane }}]), weight, sum_{{ row }}_{{ quad }});
                {% endfor %}
            }
            {% endfor %}{% endfor %}
        }
        {% for row in 0..tile.rows %}{% for quad in 0..tile.quads %}
        total_{{ row }}_{{ quad }} {% if input == Scalar::Half %} += {% else %} = {% endif %} vec4f(sum_{{ row }}_{{ quad }});
        {% endfor %}{% endfor %}
        workgroupBarrier();
    }

    {% for row in 0..tile.rows %}{% for quad in 0..tile.quads %}
    finish(
        group.y * TILE_ROWS + {{ row }}u * DOWN + y,
        group.x * TILE_QUADS + {{ quad }}u * ACROSS + x,
        total_{{ row }}_{{ quad }}
    );
    {% endfor %}{% endfor %}
}
