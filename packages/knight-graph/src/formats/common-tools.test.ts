// Files in the shapes that pandas, R, Gephi and networkx write.
import { Random } from "@puzzled/runtime";
import { expect, test } from "vitest";
import { distance, matrixCsv, readEdgeList, readMap, readMatrix, readPairs } from "../index.js";
import { edgesOf, failureOf, pick } from "../test-support/slow.js";

function read(reader, file, options = {}) {
  const warnings = [];
  const edges = edgesOf(reader(file, { directed: true, ...options, onWarning: (text) => warnings.push(text) }));
  return { edges, warnings: warnings.join("\n") };
}

const CHAIN = "3: a>b b>c";
const COSTS = "3: a>b=2 b>c=3";
const QUIET = /^$/;

test.each([
  [",u,v\n0,1,2\n1,2,3\n2,3,1\n", "3: 1>2 2>3 3>1", /header/],
  [",0,1\n0,a,b\n1,b,c\n", CHAIN, /row numbers/],
  [",source,target\n0,a,b\n1,b,c\n", CHAIN, QUIET],
  [",source,target,km\n0,a,b,2\n5,b,c,3\n", COSTS, QUIET],
  ["id,u,v\n7,1,2\n9,2,3\n", "3: 1>2 2>3", /header/],
  ['"","V1","V2","V3"\n"1","a","b",2\n"2","b","c",3\n', COSTS, /row numbers/],
  ['"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n', CHAIN, QUIET],
  ['"from" "to"\n"1" 5 6\n"2" 6 7\n', "3: 5>6 6>7", QUIET],
  ['"V1" "V2" "V3"\n"1" "a" "b" 2\n"2" "b" "c" 3\n', COSTS, /row numbers/],
  ["#,source,target\n1,a,b\n2,b,c\n", CHAIN, QUIET],
  ['"1","2","8"\n"2","3","1"\n', "3: 1>2=8 2>3", QUIET],
  ["u,v,key,length,oneway\n7,8,0,2,True\n8,9,0,3,False\n", "3: 7>8=2 8>9=3 9>8=3", /direction/],
  ["0,a,b\n1,b,c\n", CHAIN, /row numbers/],
  ["0,5,6\n1,6,7\n2,7,5\n", "6: 0>5=6 1>6=7 2>7=5", /`rowNumbers`/],
  ["source,target,id\na,b,0\nb,c,1\n", CHAIN, QUIET],
  ["source,target,country\na,b,FR\nb,c,NA\n", CHAIN, QUIET],
  [
    "Source,Target,Type,Id,Label,timeset,Weight\na,b,Directed,0,,,2\nb,c,Undirected,1,,,1\n",
    "3: a>b=2 b>c c>b",
    /direction/,
  ],
  ["from,to,oneway\na,b,yes\nb,c,no\nd,c,-1\n", "4: a>b b>c c>b c>d", /direction/],
  ["n1,n2,direction\na,b,forward\nb,c,both\n", "3: a>b b>c c>b", /direction/],
  ["a -> b\nc <- b\n", "3: a>b b>c", /direction/],
  ["a b {'weight': 2}\nb c {'color': 'dark red', 'weight': np.float64(3.0)}\n", COSTS, QUIET],
  ["a,b,{'weight': 2, 'n': 1}\nb,c,{'weight': 3, 'n': 1}\n", COSTS, QUIET],
  ['a b {"weight": 2}\nb c {"weight": 3}\n', COSTS, QUIET],
  ["a,b,2\na,c,inf\nb,c,3\nc,a,NA\n", COSTS, /^line 2: .* no edge/],
  ["a,b\nc,d\nstart,end\nx,y\n", "8: a>b c>d start>end x>y", /header/],
  ["Roads, 2024\nsource,target\na,b\nb,c\n", CHAIN, /^line 1: .* title$/],
  ["source,target\na,b\nsource,target\nb,c\n", CHAIN, /^line 3: the header is repeated/],
  ["source,target\na,%rax\n%rax,b\n//x,a\n", "4: %rax>b //x>a a>%rax", /^line 4: read as data/],
  ["a #general\n#general b\n# part two\n#----\nb c # last\n", "4: #general>b a>#general b>c", QUIET],
  ["a b\n#b a\nb c\n", CHAIN, /^line 2: .* taken for a comment/],
  ['# the "big\na b\nb c\n# roads"\n', CHAIN, QUIET],
  ["# Nodes: 3\n# FromNodeId\tToNodeId\na\tb\nb\tc\n", CHAIN, QUIET],
  ["3 2\n1 2\n2 3\n", "3: 1>2 2>3 3>2", /^line 1: .*counts.*`header`/],
  ["My graph\nsource target\na b\nb c\n", CHAIN, /^line 1: .* title$/],
  ["Graph 1\n1 2\n", "3: 1>2 Graph>1", /^line 1: .*`header`/],
  ["My graph\na b\nb c\n", "5: My>graph a>b b>c", /^line 1: .*title/],
  ['a,"two\nlines"\n', "2: a>two\nlines", /next line/],
  [`start,end\n${"a,b\n".repeat(60)}end,a\n`, "4: a>b end>a start>end", /^line 1: .*`header`/],
  ['"from" "to"\n"3" "b" "c"\n"1" "a" "b"\n', CHAIN, QUIET],
  ["id,city1,city2\n0,a,b\n1,b,c\n", CHAIN, /row numbers/],
  ["id,0,1\n0,0,2\n1,0,1\n", "3: 0>1 0>2", /row numbers/],
  ["\t0\t1\n0\t7\t8\n1\t8\t9\n", "3: 7>8 8>9", /row numbers/],
  [",V1,V2\n1,start,end\n2,end,x\n", "3: end>x start>end", /row numbers/],
  ["from to\n3 1 2\n2 0 1\n", "4: 2>0 3>1=2", /`rowNumbers`/],
  ["0,1,2\n1,0,5\n", "2: 0>1=2 1>0=5", /^line 1: .*`header`/],
  ["My graph\n1 2 5\n2 3 1\n3 1 4\n", "3: 1>2=5 2>3 3>1=4", /header/],
  ["id,parent_id,weight\n1,0,5\n2,1,7\n", "3: 1>0=5 2>1=7", /header/],
  ["id,next,cost\n4,6,5\n6,9,7\n", "3: 4>6=5 6>9=7", /header/],
  ["id,user_id,item_id\n1,5,6\n2,6,7\n", "3: 5>6 6>7", /row numbers/],
  [",Unnamed: 0,a,b\n0,0,1,2\n1,1,2,3\n", "3: 1>2 2>3", /2 columns/],
  [",id,parent,weight\n0,1,0,5\n1,2,1,7\n", "3: 1>0=5 2>1=7", /row numbers/],
  ["source,target\n% change,a\na,b\n# of items,b\n", "4: # of items>b % change>a a>b", /^line 2: read as data/],
  ["a\tb\n% change\tb\n", "3: % change>b a>b", /line 2: read as data/],
  ['a b\n"# of items" x\nb x\n', "4: # of items>x a>b b>x", /^line 2: read as data/],
  ["a,b\n# c,a\n# part two\nb,c\n", CHAIN, /^line 2: .* taken for a comment[^\n]*$/],
  ["a,b\n# from here on, b\nb,c\n", CHAIN, /^line 2: .* taken for a comment/],
  ["a,b\nb,c\n% of total,x\n", CHAIN, /^line 3: .* taken for a comment/],
  ["1,2\n# 7,2\n2,3\n", "3: 1>2 2>3", /^line 2: .* taken for a comment/],
  ['"# roads, north",,\na,b,2\nb,c,3\n', COSTS, QUIET],
  ['"from","to"\n1,2\n2,NA\nNA,3\n', "3: 1>2", /^line 3: NA .* missing/],
  ['"x","y"\n1,2\n2,NA\n', "2: 1>2", /NA .* missing/],
  ['"from","to"\n"a",NA\n"b","NA"\n', "3: b>NA", /^line 2: NA .* missing/],
  ["from,to\nUS,NA\nNA,ZA\n", "3: NA>ZA US>NA", /NA is taken for a vertex/],
  ["source,target\n1,2.0\n2,3.0\n4,\n", "4: 1>2 2>3", /whole numbers/],
  ["source,target\n1.0,2.0\n2.0,3.0\n", "3: 1.0>2.0 2.0>3.0", QUIET],
  ["source,target\n1,1.0\n1.0,1.1\n", "3: 1.0>1.1 1>1.0", QUIET],
  ["from,to,weight,bidirectional\na,b,1,False\nb,c,1,True\n", "3: a>b b>c c>b", /direction$/],
  ["from,to,is_undirected\na,b,0\nb,c,1\n", "3: a>b b>c c>b", /direction$/],
  ["from,to,oneway\na,b,Y\nb,c,N\n", "3: a>b b>c c>b", /direction$/],
  ['"from" "to" "two_way"\n"1" "a" "b" FALSE\n"2" "b" "c" TRUE\n', "3: a>b b>c c>b", /direction$/],
  ["from,to,direction\na,b,N\nb,c,E\n", CHAIN, /"N" is not understood/],
  ["from,to,mutual\na,b,2\nb,c,3\n", COSTS, QUIET],
  ["from,to,country,cost_code,distance_km\na,b,33,7,2\nb,c,33,7,3\n", COSTS, /"distance_km"/],
  ["a b {'meta': {'weight': 7}, 'weight': 2}\nb c {'note': '{ weight: 9', 'weight': 3}\n", COSTS, QUIET],
])("the edge list %j", (file, edges, warnings) => {
  expect(read(readEdgeList, file)).toEqual({ edges, warnings: expect.stringMatching(warnings) });
});

test.each([
  ["id,manager,dept\n1,0,5\n2,1,7\n", 1, "`rowNumbers`"],
  ["from,to,country_code,km\na,b,33,2\n", 1, '"weight"'],
  ["a b {}\nb c {'length': 2}\n", 2, '"weight"'],
  ['% roads\n*Vertices 2\n1 "a"\n2 "b"\n*Arcs\n1 2\n', 2, "Pajek"],
  ["digraph roads {\na -> b\n}\n", 1, "DOT"],
])("the list of costs %j is refused", (file, line, cause) => {
  const { facts, message } = failureOf(() => readEdgeList(file, { weighted: true }));
  expect([facts.line, message]).toEqual([line, expect.stringContaining(cause)]);
});

test("a vertex that is written as 2.0 is found under both names", () => {
  const graph = readEdgeList("source,target\n1,2.0\n2,3.0\n");
  expect([distance(graph, "1", "3"), distance(graph, "1", "3.0")]).toEqual([2, 2]);
});

test("a pair that starts like a comment is read in quotes, and is otherwise reported", () => {
  const warnings = [];
  const pairs = readPairs('# part two\n"# of items",a\n% change,b\n', { onWarning: (text) => warnings.push(text) });
  expect([pairs, warnings]).toEqual([[["# of items", "a"]], [expect.stringMatching(/^line 3: .* comment/)]]);
});

test("a stated option settles row numbers, and a direction column needs none", () => {
  expect(read(readEdgeList, "0,5,6\n1,6,7\n2,7,5\n", { rowNumbers: true })).toEqual({
    edges: "3: 5>6 6>7 7>5",
    warnings: "",
  });
  expect(read(readEdgeList, "Source,Target,Type\na,b,Directed\n", { directed: false }).edges).toBe("2: a>b");
});

test.each([
  ["0,2,inf\n2,0,3\ninf,3,0\n", "3: 1>2=2 2>1=2 2>3=3 3>2=3", QUIET],
  ["Inf 2 NaN\nInf Inf 3\nInf Inf Inf\n", "3: 1>2=2 2>3=3", QUIET],
  [",a,b,c\na,NA,1,0\nb,0,NA,1\nc,0,0,NA\n", CHAIN, QUIET],
  ["-,1,-\n-,-,1\n-,-,-\n", "3: 1>2 2>3", QUIET],
  [",NA,EU\nNA,0,1\nEU,NA,0\n", "2: NA>EU", QUIET],
  [",name,a,b,c\n0,a,0,1,0\n1,b,0,0,1\n2,c,0,0,0\n", CHAIN, QUIET],
  [",0,1\n0,0,1\n1,0,0\n", "2: 0>1", /labels in the first row and column/],
  [",index,7,9\n0,7,0,1\n1,9,0,0\n", "2: 7>9", /labels in the first row and column/],
  ["name;1;2;\n1;;1;\n;;;\n2;;;\n", "2: 1>2", /labels in the first row and column/],
  ["#a,b\n0,1\n0,0\n", "2: 1>2", /^line 1: .* title/],
  [",1,\n1,,\n", "2: 1>2 2>1", /2 vertices with no labels/],
  ["0,9,5,7\n9,0,2,0\n5,0,0,0\n7,0,0,0\n", "4: 1>2=9 1>3=5 1>4=7 2>1=9 2>3=2 3>1=5 4>1=7", /no labels; `labels`/],
  ["4 vertices, 5 edges\n0 1 0\n0 0 1\n0 0 0\n", "3: 1>2 2>3", /^line 1: .* title/],
  ["# one loop\n1\n# end\n", "1: 1>1", QUIET],
  [",#a,%b\n#a,0,1\n# part two\n%b,0,0\n", "2: #a>%b", QUIET],
])("the matrix %j", (file, edges, warnings) => {
  expect(read(readMatrix, file)).toEqual({ edges, warnings: expect.stringMatching(warnings) });
});

test.each([
  [readMatrix, "0,1,0\n1,0\n0,x,0\n", 2],
  [readMatrix, "0,x,0\n1,0,y\n0,1,0\n", 1],
  [readEdgeList, "a,b,1\nc,d,1\nd,c,2\nb,a,2\n", 3],
  [readEdgeList, "1,2,5\n2,3,x\n3,4,1\n", 2],
  [readMatrix, "0,x,3\nx,0,1\n3,1,0\n", 1],
  [readEdgeList, "from,to\n0,5,6\n1,6,7\n", 1],
  [readEdgeList, "V1 V2\n1 0 2\n2 0 1\n", 1],
  [readEdgeList, "1,2,red\n2,3,blue\n", 1],
  [readMatrix, "0,x,0\n1,0,1\n0,y,0\n", 1],
  [readMatrix, "0,10,20,30\n10,0,1,0\n20,1,0,1\n30,0,1,0\n", 1],
  [readMatrix, ",a,b,c\na,#DIV/0!,2,0\nb,0,0,1\nc,1,1,0\n", 2],
  [readMap, "xx.x\nTitle\n....\n", 1],
  [(file) => readPairs(file, { squares: true }), "A1 H8 B2\nA1 H8\n", 1],
])("an error points at the first line at fault (%#)", (reader, file, line) => {
  expect(failureOf(() => reader(file)).facts.line).toBe(line);
});

test.each([
  ["Knight pairs for the test\nA1 H8\n", true, ["A1", "H8"]],
  ["Knight pairs\n```\n0,0 1,2\n# end\n```\n", true, ["0,0", "1,2"]],
  [',source,target\n0,"0,0",H8\n', true, ["0,0", "H8"]],
  ["# pairs\n#general,New York\n", false, ["#general", "New York"]],
])("the pairs %j", (file, squares, pair) => expect(readPairs(file, { squares })).toEqual([pair]));

test("a matrix that was written reads back the same, whatever its labels", () => {
  const random = new Random(3);
  const all = [
    "=1+1",
    "'=x",
    "-a",
    "@b",
    "#c",
    "# d",
    "%e",
    "a b",
    'q"r',
    "x,y",
    "u;v",
    "two\nlines",
    "7",
    "2",
    "NA",
    "é",
  ];
  for (let trial = 0; trial < 300; trial++) {
    const labels = random.shuffle([...all]).slice(0, 2 + random.below(4));
    const field = (label) => `"${label.replace(/^'?[=@-]/, "'$&").replaceAll('"', '""')}"`;
    const rows = labels.map((label, row) => `${row},${field(label)},${field(pick(random, labels))}\n`);
    const graph = readEdgeList(`,source,target\n${rows.join("")}`);
    expect([...graph.labels].sort()).toEqual([...labels].sort());
    const written = [...matrixCsv(graph, { separator: pick(random, [",", ";", "\t", " "]) })].join("");
    expect(() => readMatrix(written), written).not.toThrow();
    expect(edgesOf(readMatrix(written)), written).toBe(edgesOf(graph));
  }
});
