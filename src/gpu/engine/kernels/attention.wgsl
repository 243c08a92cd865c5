{{ scalar.directive() }}
{% let quads = HEAD_WIDTH / 4 %}

alias Quad = vec4<{{ scalar }}>;

// A workgroup has some queries of one head of one picture.
const THREADS = {{ self.threads() }}u;
const QUERIES = {{ queries }}u;
const KEYS = {{ keys }}u;
const HEADS = {{ width / HEAD_WIDTH }}u;
const HEAD_QUADS = {{ quads }}u;
// So many keys and values are in shared memory at once.
const SLAB = 32u;
const RUN = {{ Self::RUN }}u;
const NO_SCORE = -1e30f;

@group(0) @binding(0) var<storage> queries: array<Quad>;
@group(0) @binding(1) var<storage> keys: array<Quad>;
@group(0) @binding(2) var<storage> values: array<Quad>;
@group(0) @binding(3) var<storage, read_write> output: array<Quad>;

var<workgroup> key_slab: array<Quad, SLAB * HEAD_QUADS>;
var<workgroup> value_slab: array<Quad, SLAB * HEAD_QUADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let picture = group.y / HEADS;
    let head = group.y % HEADS;
    let query = group.x * THREADS + thread;
    let query_at = ((picture * QUERIES + min(query, QUERIES - 1u)) * HEADS + head) * HEAD_QUADS;
    {% for quad in 0..quads %}
    let query_{{ quad }} = queries[query_at + {{ quad }}u];
    var sum_{{ quad }} = vec4f();
    {% endfor %}
    // The softmax is kept relative to the highest score so far, and shrunk when a higher one comes.
    var highest = NO_SCORE;
    var total = 0.0;

    for (var first = 0u; first < KEYS; first += SLAB) {
        for (var place = thread; place < SLAB * HEAD_QUADS; place += THREADS) {
            let key = min(first + place / HEAD_QUADS, KEYS - 1u);
            let at = ((picture * KEYS + key) * HEADS + head) * HEAD_QUADS + place % HEAD_QUADS;
            key_slab[place] = keys[at];
            value_slab[place] = values[at];
        }
        workgroupBarrier();

        for (var run = 0u; run < min(SLAB, KEYS - first) && query < QUERIES; run += RUN) {
            let before = highest;
            {% for key in 0..Self::RUN %}
            let at_{{ key }} = (run + {{ key }}u) * HEAD_QUADS;
            var product_{{ key }} = Quad();
            {% for quad in 0..quads %}
            product_{{ key }} = fma(query_{{ quad }}, key_slab[at_{{ key }} + {{ quad }}u], product_{{ key }});
            {% endfor %}
            let score_{{ key }} = select(NO_SCORE, dot(vec4f(product_{{ key }}), vec4f(1.0)), first + run + {{ key }}u < KEYS);
            highest = max(highest, score_{{ key }});
            {% endfor %}

            let shrink = exp2(before - highest);
            total *= shrink;
            {% for key in 0..Self::RUN %}
            let weight_{{ key }} = {{ scalar }}(exp2(score_{{ key }} - highest));
            total += f32(weight_{{ key }});
            {% endfor %}
            {% for quad in 0..quads %}
            var part_{{ quad }} = Quad();
            {% for key in 0..Self::RUN %}
            part_{{ quad }} = fma(Quad(weight_{{ key }}), value_slab[at_{{ key }} + {{ quad }}u], part_{{ quad }});
            {% endfor %}
            sum_{{ quad }} = fma(sum_{{ quad }}, vec4f(shrink), vec4f(part_{{ quad }}));
            {% endfor %}
        }
        workgroupBarrier();
    }

    if query < QUERIES {
        {% for quad in 0..quads %}
        output[query_at + {{ quad }}u] = Quad(sum_{{ quad }} / total);
        {% endfor %}
    }
}
