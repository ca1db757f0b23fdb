package lessons

var noise = Course{
	Name:  "noise",
	Title: Text{"From a random number to clouds", "从随机数到云"},
	Summary: Text{
		"Make noise from nothing, add it up, warp it, and end with a sunset over hills. Start here if shaders are new to you.",
		"从零写出噪声，再叠加、扭曲，最后画出群山上的晚霞。初学着色器，请从这门课开始。",
	},
	Steps: []Step{{
		Title: Text{"A random number", "一个随机数"},
		Body: Text{
			"A shader answers one question: what colour is this pixel? `mainImage` runs once for every pixel, and knows only where that pixel is. We turn its place into `uv`, which is 0 in the middle of the picture and 0.5 at the top.\n" +
				"Pixels cannot share a roll of the dice, so `random` is a hash: it scrambles a cell's coordinates into a number from 0 to 1. The same cell always gets the same number. `floor` puts neighbouring pixels in one cell, so we see squares.",
			"着色器只回答一个问题：这个像素是什么颜色？`mainImage` 对每个像素各运行一次，而且只知道这个像素的位置。我们把位置换算成 `uv`：画面中心是 0，上边缘是 0.5。\n" +
				"像素之间没法共用一次掷骰子的结果，所以 `random` 其实是个哈希函数：它把格子的坐标打乱，得到 0 到 1 之间的数。同一个格子，结果永远相同。`floor` 让相邻的像素落进同一个格子，于是我们看到一个个方块。",
		},
		Try: Exercise{Tool: Slider, Subject: "scale", From: 6, To: 40, Text: Text{
			"Raise `scale`, and watch the squares by the centre. They shrink, but each keeps its grey: the pattern is endless, and you are only stepping back from it.",
			"调大 `scale`，盯住中心附近的方块。它们变小了，灰度却没有变：图案本身无边无际，你只是退得更远了。",
		}},
	}, {
		Title: Text{"Join the dots", "在格点之间插值"},
		Body: Text{
			"In nature, places that are close are alike. So give the random numbers to the corners of the cells, and blend them in between. This is value noise.\n" +
				"`fract` tells how far across its cell a point is. `mix(a, b, t)` goes from a to b as t goes from 0 to 1. We mix along the bottom edge, then along the top edge, and then between the two.",
			"自然界里，离得近的地方总是相似的。所以我们把随机数放在格子的四个角上，中间的部分靠插值得到。这就是值噪声（value noise）。\n" +
				"`fract` 给出一个点在格子内的相对位置。t 从 0 变到 1 时，`mix(a, b, t)` 从 a 过渡到 b。先沿下边插值，再沿上边插值，最后在两个结果之间插值，这叫双线性插值。",
		},
		Try: Exercise{Tool: Probe, Subject: "f", Text: Text{
			"Probe `f` to see it as a picture, with x in red and y in green. Both climb from 0 to 1 in every cell, and then start again.",
			"用探针把 `f` 画出来：红色是 x，绿色是 y。在每个格子里，它们都从 0 升到 1，然后从头再来。",
		}},
	}, {
		Title: Text{"Smooth the creases", "抹平折痕"},
		Body: Text{
			"The last picture had bright and dark crosses in it. A straight blend changes its slope suddenly at each edge of a cell, and the eye is very good at finding such creases.\n" +
				"`ease` bends the blend, so that it starts slowly and ends slowly. Now the slope is 0 on both sides of every edge, and the creases are gone.",
			"上一步的画面里有一些明暗的十字纹。线性插值的斜率在格子边界上会突变，而人眼对这种折痕特别敏感。\n" +
				"`ease` 把插值的过程弯成一条曲线，起步慢，收尾也慢。这样一来，每条边界两侧的斜率都是 0，折痕就消失了。",
		},
		Try: Exercise{Tool: Graph, Subject: "ease", From: 0, To: 1, Text: Text{
			"Graph `ease`. It is an S, flat at both ends. GLSL has this curve built in as `smoothstep`, and we shall use it often.",
			"画出 `ease` 的函数图像：一条两端平坦的 S 形曲线。GLSL 内置的 `smoothstep` 就是它，后面会经常用到。",
		}},
	}, {
		Title: Text{"Add up the octaves", "叠加倍频"},
		Body: Text{
			"A cloud has big lumps, with smaller lumps on them, and smaller ones on those. So add up copies of the noise, each twice as fine and half as strong as the one before. Each copy is an octave, and the sum is called fractal Brownian motion, or `fbm`.\n" +
				"The matrix also turns each octave a little, so that their grids never line up.",
			"云是大团上长着小团，小团上又长着更小的团。所以我们把多层噪声加起来：每一层的频率加倍，振幅减半。每一层叫一个倍频（octave），它们的和叫分形布朗运动，简称 `fbm`。\n" +
				"代码里的矩阵还把每一层旋转了一个角度，免得各层的网格对齐。",
		},
		Try: Exercise{Tool: Sweep, Subject: "octaves", From: 1, To: 6, Text: Text{
			"Sweep `octaves` from 1 to 6. The first one decides where things are, and the rest only add detail. Each costs the same, so when would you stop?",
			"把 `octaves` 从 1 到 6 扫描一遍。第一层决定大致的布局，其余各层只是添加细节。每一层的开销都一样，你会加到第几层为止？",
		}},
	}, {
		Title: Text{"Warp the space", "扭曲空间"},
		Body: Text{
			"So far we have changed what comes out of the noise. We can also change what goes in. Before we look up a point, we push it aside, and more noise decides how far and which way.\n" +
				"Neighbours are pushed almost alike, so the pattern stretches and folds like ink in water. This is domain warping, which Inigo Quilez made popular. `iTime`, the time in seconds, keeps the push changing.",
			"到目前为止，我们改的都是噪声的输出。其实输入也可以改：采样之前，先把坐标推开一点，推多远、往哪推，由另外两份噪声决定。\n" +
				"相邻的点受到的推动差不多，于是图案像水里的墨一样被拉伸、折叠。这叫域扭曲（domain warping），因 Inigo Quilez 的介绍而广为人知。`iTime` 是以秒计的时间，它让推动不断变化。",
		},
		Try: Exercise{Tool: Slider, Subject: "warp", From: 0, To: 6, Text: Text{
			"Take `warp` down to 0, to get the previous step back, and raise it slowly. Smoke turns into marble.",
			"先把 `warp` 调到 0，画面就回到了上一步。再慢慢调大，看烟雾怎样变成大理石纹。",
		}},
	}, {
		Title: Text{"Cut out clouds", "裁出云朵"},
		Body: Text{
			"A sky has gaps. Think of the noise as hills, and flood them: only what stands above the water is cloud. `cloud` returns that height as a thickness, and 0 everywhere else. A gentle warp is enough here.\n" +
				"Thin cloud lets the blue through, and thick cloud hides it. The `opacity` rises quickly from 0 and levels off at 1, which gives soft edges and solid middles.",
			"云和云之间是有空隙的。把噪声想象成一片丘陵，再灌上水：只有露出水面的部分才算云。`cloud` 把露出的高度当作云的厚度返回，其余地方返回 0。这里只需要轻微的扭曲。\n" +
				"薄云透出蓝天，厚云则把它遮住。不透明度 `opacity` 从 0 迅速上升，再逐渐趋近 1，所以云的边缘柔和，中间厚实。",
		},
		Try: Exercise{Tool: Slider, Subject: "cover", From: 0.3, To: 0.8, Text: Text{
			"Move `cover` from 0.3 to 0.8. Islands appear, grow and join. One number takes you from a fine day to an overcast one.",
			"把 `cover` 从 0.3 调到 0.8。云像小岛一样浮现、长大、连成一片。只改一个数，晴天就成了阴天。",
		}},
	}, {
		Title: Text{"Look towards the horizon", "望向地平线"},
		Body: Text{
			"We have been lying on our backs. Stand up, and the clouds become a ceiling: the nearer to the horizon we look, the further away it is. That is one division, by `up`, the height above the horizon.\n" +
				"Far things are also seen through more air. So the sky grows pale towards the horizon, and the clouds fade into it.",
			"之前我们一直是躺着看天。站起来，云层就成了头顶的天花板：视线越接近地平线，看到的云就越远。这种透视只需要一次除法：除以高出地平线的距离 `up`。\n" +
				"看远处的东西，还要隔着更厚的空气。所以越靠近地平线，天色越浅，云也渐渐隐没其中。",
		},
		Try: Exercise{Tool: Slider, Subject: "scale", From: 1, To: 8, Text: Text{
			"Raise `scale`. It now works as the height of the ceiling: the clouds lift away, and more of them fit into the sky. The horizon does not move.",
			"调大 `scale`。现在它相当于天花板的高度：云层越升越高，天空里装下的云也越来越多，而地平线纹丝不动。",
		}},
	}, {
		Title: Text{"Light the clouds", "给云打光"},
		Body: Text{
			"White shapes look flat. A part of a cloud is dark when more cloud stands between it and the sun, and we can simply go and look.\n" +
				"Take two more samples, a short way and a longer way towards the sun. The more cloud they find, the less `light` arrives. Shadows are blue-grey, because the sky still lights them.",
			"纯白的云看上去是平的。云的某处之所以暗，是因为它和太阳之间还隔着别的云。有没有隔着，过去看一眼就知道了。\n" +
				"朝太阳的方向再采样两次，一次近，一次远。遇到的云越多，到达的光 `light` 就越少。阴影是蓝灰色的，因为那里仍被天光照亮。",
		},
		Try: Exercise{Tool: Probe, Subject: "shade", Text: Text{
			"Probe `shade`. It looks like the clouds themselves, shifted away from the sun. A shadow is no more than that. The streaks below the horizon do not show, since `opacity` is 0 there.",
			"用探针查看 `shade`。它看起来就是云本身，只是朝背离太阳的方向挪了一点。所谓阴影，不过如此。地平线以下的条纹不会显示，因为那里的 `opacity` 为 0。",
		}},
	}, {
		Title: Text{"Let the sun set", "夕阳西下"},
		Body: Text{
			"The shapes stay, and only the light changes. A low sun shines through so much air that little but red and orange is left. We add its `glow` to the sky and to the lit edges of the clouds, most strongly near the sun.\n" +
				"Real light has no upper limit, but a screen stops at 1. So we work with any brightness, and at the end squeeze it under 1 with `exp`, which is called tone mapping. `pow` then encodes it for the screen.",
			"形状不变，只改光照。太阳低垂时，阳光要穿过很厚的大气，几乎只剩下红色和橙色。我们把这片霞光 `glow` 加到天空和云的受光面上，离太阳越近越强。\n" +
				"真实的亮度没有上限，屏幕却最多只能显示到 1。所以计算时不限制亮度，最后再用 `exp` 把它压到 1 以内，这叫色调映射。随后的 `pow` 是伽马校正。",
		},
		Try: Exercise{Tool: Probe, Subject: "glow", Text: Text{
			"Probe `glow`, and read its range. Near the sun it is far above 1. Without tone mapping, all of that would be one flat patch.",
			"用探针查看 `glow`，留意它的取值范围。太阳附近的值远大于 1。如果没有色调映射，那里就会过曝成一片。",
		}},
	}, {
		Title: Text{"Hills from the same noise", "用同一种噪声画山"},
		Body: Text{
			"Read `fbm` along a line, and it is the outline of a range of hills. A pixel below that outline belongs to the hill. We paint five ranges, the furthest first, so that each covers the one behind.\n" +
				"Further ranges take more of the colour of the air, and mist lies thickest in the valleys. Everything here, sky and land, has grown from the one `random` of the first step.",
			"沿一条直线读取 `fbm`，得到的就是一道山脊线。位于这条线下方的像素属于山。我们由远及近画五重山，让近的盖住远的。\n" +
				"山越远，越接近空气的颜色；山谷里的雾气最浓。画面中的一切，无论天空还是大地，都来自第一步的那个 `random`。",
		},
		Try: Exercise{Tool: Slider, Subject: "mist", From: 0, To: 1, Text: Text{
			"Take `mist` to 0, and five ranges become one black shape. Haze is all that tells you how far away they are. Then make the evening your own, and save it.",
			"把 `mist` 调到 0，五重山就并成了一片黑影。原来远近之感全靠雾气。接下来，调出你自己的黄昏，把它保存下来吧。",
		}},
	}},
}
