package lessons

var orb = Course{
	Name:  "orb",
	Title: Text{"From a ray to a glowing orb", "从一条光线到发光的镂空球"},
	Summary: Text{
		"Trace a sphere, cut it open, and light it from within: shadows, a fractal core and shafts of light.",
		"用光线追踪画一个球，把它镂空，再从内部点亮：阴影、分形内核和光束。",
	},
	Steps: []Step{{
		Title: Text{"A ray for each pixel", "每个像素一条光线"},
		Body: Text{
			"Think of the picture as a window, with your eye a little way behind it. Each pixel is a place on the glass, and what you see there lies along one line, called a ray. `lens` is the distance from the eye to the glass.\n" +
				"Here x is right, y is up and z is ahead. `normalize` gives the ray a length of 1, so that it is a pure direction. There is nothing to hit yet, so every ray sees the `sky`, which is bluer higher up. The `pow` at the end encodes light for the screen.",
			"把画面想象成一扇窗，眼睛在窗后不远处。每个像素是玻璃上的一个点，你在那里看到的东西都落在一条直线上，这条线叫光线（ray）。`lens` 是眼睛到玻璃的距离，也就是焦距。\n" +
				"这里 x 向右，y 向上，z 向前。`normalize` 把光线的长度归一化为 1，让它只表示方向。场景里还没有物体，所以每条光线看到的都是天空 `sky`，越高越蓝。最后的 `pow` 是伽马校正。",
		},
		Try: Exercise{Tool: Probe, Subject: "ray", Text: Text{
			"Probe `ray` to see it as a picture. Red is x, which grows to the right, and green is y, which grows upwards. No two pixels look the same way.",
			"用探针把 `ray` 画出来。红色是 x，越往右越大；绿色是 y，越往上越大。每个像素看的方向都不一样。",
		}},
	}, {
		Title: Text{"Hit a sphere", "与球求交"},
		Body: Text{
			"Put a sphere at the origin, and step back. Walk `along` the ray to the point nearest the centre, and measure the `gap` that is left. If it is more than the radius, the ray misses.\n" +
				"Otherwise Pythagoras tells us how far before that point the ray goes in, and it comes out just as far after. `hitSphere` returns both distances. We need the second one later.",
			"在原点放一个球，眼睛往后退几步。沿光线走过距离 `along`，到达离球心最近的点，再量出它到球心的距离 `gap`。如果这个距离大于半径，光线就没有碰到球。\n" +
				"否则，用勾股定理就能算出光线在这个点之前多远进入球，它也会在之后同样远的地方穿出。`hitSphere` 返回这两个交点的距离，第二个稍后会用到。",
		},
		Try: Exercise{Tool: Probe, Subject: "gap", Text: Text{
			"Probe `gap`. It grows outwards from the middle in rings. The outline of the sphere is just the ring where it equals `radius`.",
			"用探针查看 `gap`。它从中心向外一圈圈增大，球的轮廓正是它等于 `radius` 的那一圈。",
		}},
	}, {
		Title: Text{"Turn it to the light", "法线与光照"},
		Body: Text{
			"A disc becomes a ball when it is shaded. For that we need the normal, the direction in which the surface faces. On a sphere it points straight out from the centre.\n" +
				"A surface catches most light when it faces the sun, and none when it is edge on. The `dot` of the two directions measures exactly that: this is Lambert's law. A little light from all around keeps the dark side from being black.",
			"有了明暗，圆片才会变成球。为此需要法线，也就是表面的朝向。球面的法线从球心笔直指向外面。\n" +
				"表面正对太阳时受光最多，与阳光平行时完全不受光。两个方向的点积 `dot` 恰好描述了这一点，这就是兰伯特定律。再加一点环境光，背光面就不至于漆黑一片。",
		},
		Try: Exercise{Tool: Probe, Subject: "facing", Text: Text{
			"Probe `facing`. It is 1 where the sun is straight overhead, and falls to 0 where night begins. The stripes mark pixels that never ran this line.",
			"用探针查看 `facing`。阳光直射处是 1，到明暗交界线降为 0。画着条纹的像素没有执行过这一行。",
		}},
	}, {
		Title: Text{"A floor and a shadow", "地面与阴影"},
		Body: Text{
			"A floor is easier to hit than a sphere: divide the height of the eye by how fast the ray falls. We raise the eye, tip it down a little, and let the far floor fade into the sky.\n" +
				"A shadow needs nothing new. From the point on the floor, send a second ray towards the sun. If it hits the sphere, that point is in shadow.",
			"与地面求交比与球求交更简单：用眼睛离地的高度除以光线下降的快慢就行。我们把视点抬高，稍稍俯视，并让远处的地面融入天空。\n" +
				"阴影不需要任何新工具。从地面上的点再向太阳发出一条光线，如果它碰到了球，这个点就在阴影里。",
		},
		Try: Exercise{Tool: Slider, Subject: "radius", From: 0.3, To: 1.3, Text: Text{
			"Change `radius`. The shadow follows, though no line of code draws an ellipse. At 1.3 the sphere touches the floor, and you can tell that only from the shadow.",
			"改变 `radius`。没有哪一行代码在画椭圆，影子却会跟着变。半径为 1.3 时球正好落地，而这一点只有从影子才看得出来。",
		}},
	}, {
		Title: Text{"Cut holes in it", "镂空"},
		Body: Text{
			"We do not have to model the holes. `hole` gives 1 where the shell is missing, and 0 where it is solid. Its pattern is a few sines and cosines, called a gyroid, and it turns slowly with time.\n" +
				"Now both hits matter. As a painter would, we lay the back wall over the background, and the front wall over that. Sunlight reaches the floor only if it finds a hole in both walls.",
			"孔洞不必建模。函数 `hole` 在球壳挖空的地方返回 1，在实心的地方返回 0。它的图案由几个正弦和余弦组成，叫螺旋二十四面体（gyroid），并随时间缓缓转动。\n" +
				"现在两个交点都用上了。像画家那样，先把后壁画在背景上，再把前壁盖上去。阳光必须接连穿过两层壁上的孔，才能照到地面。",
		},
		Try: Exercise{Tool: Sweep, Subject: "ribs", From: 0.2, To: 1.2, Text: Text{
			"Sweep `ribs`. The same pattern gives anything from a wire cage to a ball with a few windows, and the shadow always agrees.",
			"扫描 `ribs`。同一个图案，可以是细丝编成的笼子，也可以是只开几扇小窗的球，而影子总是与它一致。",
		}},
	}, {
		Title: Text{"Put a lamp inside", "在球心放一盏灯"},
		Body: Text{
			"Night falls, and a lamp is lit at the centre. Its light travels straight outwards, so to know whether it reaches a point, we only ask whether there is a hole in that direction. We need no shadow ray at all.\n" +
				"Light spreads as it goes: at twice the distance it is a quarter as bright, so we divide by `dot(p, p)`. The lamp is brighter than a screen can show, and `exp` at the end squeezes it into range.",
			"夜幕降临，球心亮起一盏灯。灯光沿直线向外传播，所以要知道某个点有没有被照到，只需看那个方向上有没有孔，连阴影光线都省了。\n" +
				"光在传播中会散开：距离加倍，亮度只剩四分之一，所以要除以 `dot(p, p)`。灯的亮度超出了屏幕的范围，最后用 `exp` 做色调映射，把它压回来。",
		},
		Try: Exercise{Tool: Slider, Subject: "ribs", From: 0.2, To: 1.2, Text: Text{
			"Move `ribs`, and watch the floor. The orb is now a projector: each hole throws an enlarged picture of itself.",
			"拖动 `ribs`，观察地面。这个球成了一台投影仪：每个孔都把自己放大了的形状投在地上。",
		}},
	}, {
		Title: Text{"A fractal core", "分形内核"},
		Body: Text{
			"`fractal` repeats three moves: mirror space with `abs`, turn it inside out by dividing by `dot(p, p)`, and shift it. Points that come close to one axis on the way will glow. Each round folds that one bright line into many smaller threads. The formula is known as the Kaliset, after its inventor, Kali.\n" +
				"Glowing gas has no surface to hit. So `core` takes 40 samples between the front wall and the back wall, and adds up their light.",
			"`fractal` 反复做三件事：用 `abs` 把空间镜像折叠，除以 `dot(p, p)` 做球面反演，再平移。迭代途中靠近某条坐标轴的点会发光。每迭代一次，这条亮线就被折成更多、更细的丝。这个公式叫 Kaliset，得名于它的发明者 Kali。\n" +
				"发光的气体没有可以求交的表面。所以 `core` 在前壁和后壁之间采样 40 次，把各处的光累加起来。",
		},
		Try: Exercise{Tool: Slider, Subject: "fold", From: 0.5, To: 0.9, Text: Text{
			"Move `fold` very slowly. A small shift is magnified in every round, so the whole web weaves itself anew.",
			"很慢很慢地拖动 `fold`。微小的平移每迭代一次就被放大一次，整张光网都会重新编织。",
		}},
	}, {
		Title: Text{"Shafts of light", "光束"},
		Body: Text{
			"We see a beam of light only because dust turns some of it towards us. So walk along the ray, and at each point ask what we asked of the floor: is there a hole between here and the lamp? The dust thins out away from the orb.\n" +
				"Most of this light comes from near the lamp. Stepping by equal angles, as seen from the lamp, puts most samples there, and accounts for the fall with distance too. The method is Kulla and Fajardo's.",
			"我们能看见光束，是因为尘埃把一部分光散射进了眼睛。所以沿着光线前进，在每个点上问一遍对地面问过的问题：这里和灯之间有孔吗？离球越远，尘埃越稀薄。\n" +
				"这些光大多来自灯的附近。以灯为顶点，按相等的角度步进，采样点就会集中在那里，平方反比衰减也顺带算了进去。这是 Kulla 和 Fajardo 提出的等角采样。",
		},
		Try: Exercise{Tool: Slider, Subject: "dust", From: 0, To: 0.3, Text: Text{
			"Take `dust` to 0, and the shafts vanish, though the floor is lit as before. Raise it while it plays, and the shafts sweep round with the holes.",
			"把 `dust` 调到 0，光束消失了，地面却照样亮着。再一边播放一边把它调大，看光束怎样随着孔洞一起转动。",
		}},
	}, {
		Title: Text{"Polish it", "抛光"},
		Body: Text{
			"Metal shows what is around it. `reflect` bounces the ray off the shell, to find a soft light overhead and a sharp glint. Any surface mirrors more at a glancing angle, which is the Fresnel effect. The cut edges, where `open` is neither 0 nor 1, catch the lamp.\n" +
				"The floor is a mirror too. We bounce the ray off it, and call `scene` again. Once a function can say what any ray sees, a reflection is one more call.",
			"金属会映出周围的环境。`reflect` 让光线在球壳上反射，映出头顶的柔光和一点锐利的高光。视线越贴近表面，反射越强，这叫菲涅耳效应。切口处的 `open` 介于 0 和 1 之间，我们让它被灯照亮。\n" +
				"地面也是一面镜子：让光线在地面上反射，再调用一次 `scene`。只要有一个函数能回答“这条光线看到了什么”，反射就只是多调用一次而已。",
		},
		Try: Exercise{Tool: Slider, Subject: "polish", From: 0, To: 1, Text: Text{
			"Move `polish` from 0 to 1, and clay becomes gold. Then give `LAMP` a colour of your own, and save your orb.",
			"把 `polish` 从 0 调到 1，陶土就变成了黄金。再给 `LAMP` 换一种你喜欢的颜色，把作品保存下来吧。",
		}},
	}},
}
