package lessons

var sea = Course{
	Name:  "sea",
	Title: Text{"From a sine wave to the sea", "从正弦波到大海"},
	Summary: Text{
		"Add up waves, paint them in layers under a sun, let the wind choose their sizes, and take the sea into Unity.",
		"叠加波浪，在夕阳下分层绘制，用海浪谱决定浪高，最后把这片海带进 Unity。",
	},
	Steps: []Step{{
		Title: Text{"One sine wave", "一条正弦波"},
		Body: Text{
			"`waves` gives the height of the water at a place, in metres. A sine repeats every `TAU`, or 2π, so multiplying by `k`, the wavenumber, makes it repeat every `wavelength`.\n" +
				"We look at a slice of water `z` metres away, and things look smaller by their distance, so we divide by it. Each pixel then asks whether it is `below` the surface. `smoothstep` softens the answer over two pixels, so that the edge has no jaggies.",
			"`waves` 给出某个位置的水面高度，单位是米。正弦函数的周期是 `TAU`，即 2π；乘上波数 `k` 之后，它就每隔一个波长 `wavelength` 重复一次。\n" +
				"我们看的是 `z` 米外的一个水面切片。近大远小，所以要除以这个距离。接着每个像素用 `below` 判断自己是否在水面以下。`smoothstep` 让边界在两个像素内平滑过渡，这样就没有锯齿。",
		},
		Try: Exercise{Tool: Slider, Subject: "wavelength", From: 4, To: 30, Text: Text{
			"Change `wavelength`. The height changes with it, because we divide by `k`. What stays the same is the steepness, which is the amplitude times `k`: here 0.3. A real wave breaks at about 0.44.",
			"改变 `wavelength`。浪高也会跟着变，因为振幅除以了 `k`。保持不变的是波陡，即振幅与波数之积，这里是 0.3。真实的波浪到 0.44 左右就会破碎。",
		}},
	}, {
		Title: Text{"Make it travel", "让波浪前进"},
		Body: Text{
			"Subtract the time from the `phase`, and the wave slides along. The water only rises and falls here: it is the shape that travels.\n" +
				"How fast is not ours to choose. Gravity pulls each crest down, and in deep water the phase turns at `sqrt(GRAVITY * k)` radians a second. This is the dispersion relation, and it is what makes the motion look like water.",
			"从相位 `phase` 里减去一个随时间增长的量，波就向前移动了。这里的水只是在原地起落，前进的是波形。\n" +
				"走多快可不能随便定。是重力把波峰往下拉，在深水中，相位每秒变化 `sqrt(GRAVITY * k)` 弧度。这叫色散关系。有了它，动起来才像水。",
		},
		Try: Exercise{Tool: Slider, Subject: "wavelength", From: 3, To: 12, Text: Text{
			"While it plays, compare a `wavelength` of 3 with one of 12. The short wave bobs more often, but the long one travels twice as fast.",
			"一边播放，一边比较 `wavelength` 为 3 和 12 时的样子。短波起伏得更频繁，长波前进的速度却是它的两倍。",
		}},
	}, {
		Title: Text{"Add more waves", "叠加更多的波"},
		Body: Text{
			"Waves pass through each other, and their heights simply add. Each new one here has 1.4 times the wavenumber of the one before, with its own `heading` and its own starting phase.\n" +
				"Each also moves at its own speed, so they keep falling in and out of step. A tall crest is just a moment when several agree.",
			"波与波可以互相穿过，高度直接相加。这里每个新波的波数是上一个的 1.4 倍，并且各有各的方向 `heading` 和初相位。\n" +
				"它们的速度也各不相同，所以时而同步，时而错开。一个大浪，不过是几个波峰恰好碰到了一起。",
		},
		Try: Exercise{Tool: Sweep, Subject: "count", From: 1, To: 11, Text: Text{
			"Sweep `count`. How many sines does it take before you can no longer see a sine?",
			"扫描 `count`。要叠加几条正弦波，你才再也看不出正弦的样子？",
		}},
	}, {
		Title: Text{"Paint it in layers", "分层绘制"},
		Body: Text{
			"One slice is an outline, and several make a sea. We paint them like the scenery of a stage, from 120 metres away up to our feet, so that each covers those behind it.\n" +
				"The eye is `height` metres above the water. Dividing by `z` does all the perspective: far layers get smaller waves, and crowd towards the horizon. They also fade into the haze.",
			"一个切片只是一条轮廓线，多个切片就成了海。我们像搭舞台布景那样，从 120 米外一层层画到脚下，让近的盖住远的。\n" +
				"眼睛在水面上方 `height` 米处。透视全靠除以 `z`：越远的层，浪越小，也越向海平线靠拢。远处的层还会渐渐隐入雾气。",
		},
		Try: Exercise{Tool: Slider, Subject: "height", From: 2, To: 12, Text: Text{
			"Raise `height`, as if you were climbing a mast. The near layers drop away, but the horizon stays level with your eye.",
			"调大 `height`，就像爬上桅杆。近处的几层迅速下沉，海平线却始终与眼睛齐平。",
		}},
	}, {
		Title: Text{"Add a sun", "加上太阳"},
		Body: Text{
			"`sky` gives the light that comes from any direction: blue overhead, and orange low down. The sun is a small bright disc in a wide glow. Both depend only on how far `away` from it we look.\n" +
				"The haze now takes its colour from the sky, which ties the sea to it. The sun is far brighter than a screen, so `exp` at the end squeezes all the light into range.",
			"`sky` 给出来自任意方向的光：头顶是蓝色，低处是橙色。太阳是一个明亮的小圆盘，外面罩着一大圈光晕，两者都只取决于视线偏离太阳多远，即 `away`。\n" +
				"雾气的颜色现在取自天空，海天因此融为一体。太阳比屏幕亮得多，所以最后用 `exp` 做色调映射，把亮度压进可显示的范围。",
		},
		Try: Exercise{Tool: Slider, Subject: "sunHeight", From: 0, To: 0.3, Text: Text{
			"Lower `sunHeight` until the sun touches the sea. The far layers catch its glow, because their haze comes from the same `sky`.",
			"调低 `sunHeight`，直到太阳碰到海面。远处的几层会染上霞光，因为它们的雾气用的是同一个 `sky`。",
		}},
	}, {
		Title: Text{"From layers to a mirror", "从分层到镜面"},
		Body: Text{
			"Why stop at a few layers? Each pixel can have its own, at the distance `t` where its ray meets the level of the sea.\n" +
				"What we see of water is mostly the sky in it, and that depends on its slope. The slope of a sine is a cosine, so `waves` now returns the slopes along with the height. They give the `normal`, the direction in which the water faces. `reflect` bounces the ray off it, into the sky.",
			"何必只画几层呢？每个像素都可以有自己的一层，就在它的光线与海平面相交的距离 `t` 处。\n" +
				"我们看到的水，主要是它映出的天空，而映出哪一块取决于水面的斜率。正弦的导数是余弦，所以 `waves` 现在把斜率和高度一起返回。由斜率得到法线 `normal`，也就是水面的朝向。`reflect` 让光线在水面上反射，射向天空。",
		},
		Try: Exercise{Tool: Probe, Subject: "wave", Text: Text{
			"Probe `wave` to see it as a picture: the height is red, and the two slopes are green and blue. The sea is still quite flat. Only its reflections say otherwise.",
			"用探针把 `wave` 画出来：红色是高度，绿色和蓝色是两个方向的斜率。此时的海面其实完全是平的，起伏只是倒影造成的错觉。",
		}},
	}, {
		Title: Text{"Water is not metal", "水不是金属"},
		Body: Text{
			"That sea looked like mercury, because it mirrored everything. Look straight down into water, and only 2% of the light is reflected: you see the dark `deep`. Look along it, and it is almost a perfect mirror.\n" +
				"This is the Fresnel effect, in Schlick's short formula. It darkens the faces of the waves that lean towards us, and leaves their backs bright.",
			"上一步的海像水银，因为它把光全反射了。垂直往水里看，只有 2% 的光被反射，你看到的是幽暗的深水 `deep`；贴着水面看，它却几乎是一面完美的镜子。\n" +
				"这就是菲涅耳效应，这里用的是 Schlick 近似。它让朝向我们的浪面变暗，而浪背依然明亮。",
		},
		Try: Exercise{Tool: Graph, Subject: "fresnel", From: 0, To: 1, Text: Text{
			"Graph `fresnel`. At 0 we look along the water, and at 1 straight down. Nearly all the change is at glancing angles, which is how we mostly see the sea.",
			"画出 `fresnel` 的函数图像。0 表示贴着水面看，1 表示垂直向下看。变化几乎都发生在掠射角附近，而我们平时看海，正是这样的角度。",
		}},
	}, {
		Title: Text{"Let the wind choose", "让风来决定"},
		Body: Text{
			"We made up the steepness of our waves, but oceanographers have measured it. A `spectrum` says how much energy there is at each size. In Pierson and Moskowitz's, all short waves are about equally steep, and those too fast for the `wind` to push are missing.\n" +
				"We take 56 waves from it, from 90 metres down to about 10 centimetres. Waves smaller than a pixel would only flicker, so `blur` fades them out with distance.",
			"之前的波陡是我们随手定的，而海洋学家实际测量过它。海浪谱 `spectrum` 描述了各种尺度的波各有多少能量。在 Pierson–Moskowitz 谱中，短波的波陡都差不多；而跑得比风速 `wind` 还快的长波，风推不动，也就几乎不存在。\n" +
				"我们从谱中取 56 个波，波长从 90 米到约 10 厘米。比像素还小的波只会造成闪烁，所以用 `blur` 让它们随距离淡出。",
		},
		Try: Exercise{Tool: Slider, Subject: "wind", From: 1, To: 8.5, Text: Text{
			"Raise `wind` slowly from 1 metre a second. A breath of air makes only ripples. A stronger wind keeps those, and adds longer and longer waves beneath them.",
			"把风速 `wind` 从每秒 1 米慢慢调大。微风只能吹起涟漪；风大了，涟漪还在，底下又多出越来越长的波浪。",
		}},
	}, {
		Title: Text{"Give the waves height", "让波浪真正立起来"},
		Body: Text{
			"Our rays still stop at a flat plane, so the crests do not stand up. To find the real surface, start near the tops of the waves. Measure how far `above` the water the ray is, and move along it in proportion. If it goes under, the same rule brings it back.\n" +
				"Ten rounds get close enough, and they need only the long waves. Crests are thin and let light through, so we tint them green.",
			"光线到现在还是停在一个平面上，所以波峰立不起来。要找到真正的水面，可以从浪尖的高度附近出发，算出光线高出水面多少，即 `above`，再按比例前进一段。如果走到了水下，同一条规则会让它退回来。\n" +
				"迭代十次就足够接近了，而且只需考虑长波。波峰处水薄透光，所以我们给它添一点绿色。",
		},
		Try: Exercise{Tool: Slider, Subject: "wind", From: 3, To: 9, Text: Text{
			"Raise `wind` to 9 while it plays. The swell now rises towards you and sinks away, and carries the ripples with it.",
			"一边播放，一边把 `wind` 调到 9。涌浪朝你隆起，又沉落下去，涟漪也随着它一同起伏。",
		}},
	}, {
		Title: Text{"Clouds, and into Unity", "添上云，带进 Unity"},
		Body: Text{
			"Add clouds to `sky`, with the library's sum of noise, and the sea reflects them with no more work. `view` answers for any direction, so `mainCubemap` can hand it the whole sphere. That is all that a skybox is.\n" +
				"Save your copy, and run `welkin export my-sea-10.glsl --to unity --skybox -o Sea.shader`. Put the file in your project's Assets, make a material with it, and choose that as the Skybox Material in the Lighting window. Each uniform becomes a slider in the Inspector.",
			"用着色器库里的分形噪声给 `sky` 添上云，海面自然就会映出它们，不用多写一行。`view` 对任何方向都能给出颜色，所以 `mainCubemap` 可以用它画满整个球面，这就是天空盒。\n" +
				"保存一份副本，然后运行 `welkin export my-sea-10.glsl --to unity --skybox -o Sea.shader`。把生成的文件放进项目的 Assets 文件夹，用它创建材质，再在 Lighting 窗口里把该材质设为 Skybox Material。每个 uniform 都会变成 Inspector 里的一个滑块。",
		},
		Try: Exercise{Tool: Slider, Subject: "cover", From: 0.2, To: 0.9, Text: Text{
			"Move `cover`, and watch the water change with the sky. Choose the weather for your game before you save: your values become the defaults of the material.",
			"拖动 `cover`，看海水怎样随天色变化。保存之前，先为你的游戏挑好天气：这些数值会成为材质的默认值。",
		}},
	}},
}
