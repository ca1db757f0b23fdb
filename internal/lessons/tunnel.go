package lessons

var tunnel = Course{
	Name:  "tunnel",
	Title: Text{"From one sample to a tunnel of cloud", "从一次采样到云中隧道"},
	Summary: Text{
		"March rays through a volume, light it, make it fast, and fly through it behind a lamp.",
		"用光线步进渲染体积云，给它打光、提速，再跟着一盏灯穿云飞行。",
	},
	Steps: []Step{{
		Title: Text{"One sample of density", "对密度采样一次"},
		Body: Text{
			"A cloud has no surface. It is a `density`: a function that says how much mist there is at any point in space. Ours is positive inside a ball and negative in the clear air outside. Noise from welkin's library dents the ball.\n" +
				"Each pixel looks along its own `ray`. For now it takes just one sample, at the distance `depth`, and shows it as a grey. What you see is a slice through the cloud.",
			"云没有表面，只有密度。函数 `density` 告诉我们空间中任意一点的雾有多浓。这里的密度在一个球的内部为正，在外面的晴空中为负。我们再用 welkin 着色器库里的噪声，让球变得凹凸不平。\n" +
				"每个像素沿自己的光线 `ray` 看出去。眼下它只在距离 `depth` 处采样一次，并把结果显示成灰度。你看到的是云的一个切片。",
		},
		Try: Exercise{Tool: Slider, Subject: "depth", From: 3, To: 6.5, Text: Text{
			"Move `depth` slowly from 3 to 7. Like a medical scan, the slice enters the cloud, crosses it and leaves. Try to picture the whole shape.",
			"把 `depth` 从 3 慢慢调到 7。就像做 CT 一样，切片进入云团，穿过它，再离开。试着在脑中拼出它的完整形状。",
		}},
	}, {
		Title: Text{"How much light gets through", "有多少光能透过"},
		Body: Text{
			"Suppose that a sheet of mist lets half the light through. Two sheets do not stop it all: they let a quarter through, and three an eighth. Light falls off exponentially, which is the Beer–Lambert law.\n" +
				"The share that gets through is the `transmittance`. We treat our slice as one sheet. That share of the sky shows, and the white of the cloud makes up the rest.",
			"假设一层雾能透过一半的光。两层雾并不会把光全挡住，而是透过四分之一，三层则透过八分之一。光按指数衰减，这就是比尔–朗伯定律。\n" +
				"透过去的比例叫透射率，即 `transmittance`。我们把切片当作一层雾：天空按这个比例透出来，剩下的部分是云的白色。",
		},
		Try: Exercise{Tool: Graph, Subject: "transmittance", From: 0, To: 2, Text: Text{
			"Graph `transmittance`. It starts at 1, falls fast, and never quite reaches 0. That is why a cloud has soft edges and a solid middle.",
			"画出 `transmittance` 的函数图像。它从 1 开始迅速下降，却永远到不了 0。云之所以边缘柔和、中间厚实，原因就在这里。",
		}},
	}, {
		Title: Text{"March through it", "光线步进"},
		Body: Text{
			"A whole cloud is many sheets, one behind another. So walk along the ray in short strides, and take a sample at each. This is ray marching.\n" +
				"`clear` remembers how much of the view is still open. Each sheet adds its own light, dimmed by all that is in front of it, and then closes the view a little more. Whatever is left at the end shows the sky.",
			"一整朵云，就是前后叠在一起的许多层雾。所以我们沿着光线小步前进，每走一步采样一次。这就是光线步进（ray marching）。\n" +
				"`clear` 记录到目前为止的透射率，也就是视线还剩多少没被挡住。每一层都贡献自己的光，但要先经过前面各层的衰减；随后它自己又多挡住一点视线。走到最后还剩下的部分，看到的就是天空。",
		},
		Try: Exercise{Tool: Sweep, Subject: "steps", From: 3, To: 18, Text: Text{
			"Sweep `steps`. With few of them you get separate slices, and the shape jumps about. With more, the picture settles: it no longer depends on where the samples fall.",
			"扫描 `steps`。步数很少时，得到的只是几张切片，形状忽大忽小。步数一多，画面就稳定下来，不再取决于采样点恰好落在哪里。",
		}},
	}, {
		Title: Text{"Billows", "翻滚的云团"},
		Body: Text{
			"Rising air gives a cloud round heads with sharp creases between them, like a cauliflower. `abs` does the same to noise: it folds the valleys upwards, and leaves a crease wherever the noise crossed 0.\n" +
				"`billows` adds up several octaves of this, each finer and weaker than the last. The march has not changed. It will draw any density that we give it.",
			"上升的气流让云鼓起一个个圆顶，圆顶之间夹着深深的褶皱，就像花椰菜。`abs` 对噪声的作用正是如此：它把低谷向上翻折，在噪声过零的地方留下折痕。\n" +
				"`billows` 把这样的噪声叠加了好几个倍频，一层比一层细，一层比一层弱。步进的代码一行没改：给它什么密度，它就画什么。",
		},
		Try: Exercise{Tool: Sweep, Subject: "octaves", From: 1, To: 6, Text: Text{
			"Sweep `octaves`, and watch the outline grow ragged. The inside has just as much detail, but it is white on white until we light it.",
			"扫描 `octaves`，看轮廓怎样变得细碎。云的内部其实有同样多的细节，只是还没打光，白茫茫的看不出来。",
		}},
	}, {
		Title: Text{"Light from a second sample", "再采样一次，得到光照"},
		Body: Text{
			"To light a point properly, we would march from it all the way to the sun. There is a much cheaper guess. Take one more sample, a little nearer the sun.\n" +
				"If the density falls that way, we are on the sunny side of a billow. If it rises, we are in shade. One subtraction gives the cloud its form. We also make it thicker, so that the form shows.",
			"要准确算出一个点的光照，得从它出发一路步进到太阳。不过有个便宜得多的近似：朝太阳的方向挪一点，再采样一次。\n" +
				"如果密度朝那个方向减小，我们就在云团的向阳面；如果增大，就在背阴面。这其实是方向导数，只用一次减法，云就有了立体感。我们还把云调浓了一些，让形体更清楚。",
		},
		Try: Exercise{Tool: Slider, Subject: "sun", From: -1, To: 1, Text: Text{
			"Move the three sliders of `sun`. Light the cloud from the left, and then from below. At 0, 0, 1 the sun is behind it, and the side that you see goes dark.",
			"拖动 `sun` 的三个滑块，让光从左边照过来，再从下面照上来。调成 0、0、1 时，太阳在云的背后，朝向你的这一面就暗了下去。",
		}},
	}, {
		Title: Text{"Turn it inside out", "把云里外翻转"},
		Body: Text{
			"Our cloud was dense near a point. Now make it clear near a line, and dense everywhere else. `length(p.xy)` is the distance from the z axis, so the clear part is a tube, and we are inside it.\n" +
				"That one line of code turns a cloud into a tunnel, with the same billows and the same light. The rays go further now, to see down it.",
			"刚才的云是在一个点附近最浓。现在反过来：让一条直线附近是晴空，其余地方全是云。`length(p.xy)` 是到 z 轴的距离，所以晴空的部分是一根管子，而我们就在管子里。\n" +
				"只改这一行，云团就变成了隧道，起伏和光照都原样保留。为了看到隧道深处，光线也要走得更远。",
		},
		Try: Exercise{Tool: Slider, Subject: "radius", From: 1, To: 4, Text: Text{
			"Narrow `radius` until the billows meet and close the way. There is no wall to break: the tunnel is only where the density is below 0.",
			"调小 `radius`，直到云团合拢，堵住去路。这里并没有真正的墙：所谓隧道，只是密度小于 0 的地方。",
		}},
	}, {
		Title: Text{"Spend steps where they count", "把步数用在刀刃上"},
		Body: Text{
			"Most of our samples were wasted, either in clear air or behind cloud that already hid them. A very negative density means that the cloud is far away, so there we take a long `stride`. In cloud we take short ones, and the shortest near the eye.\n" +
				"We also stop once only 1% of the view is still `clear`. The samples that we save pay for thicker cloud with crisper edges.",
			"之前的采样大多浪费了：不是落在晴空里，就是落在早已被挡住的云后面。密度负得越多，说明离云越远，步长 `stride` 就可以越大。进了云则改走小步，离眼睛越近，步子越小。\n" +
				"另外，透射率 `clear` 只剩 1% 时就提前结束。省下来的采样，可以用来画更浓、轮廓更清晰的云。",
		},
		Try: Exercise{Tool: Probe, Subject: "t", Text: Text{
			"Probe `t`, the distance that each ray has gone. Rays that meet a near wall stop early, and only those down the middle go all the way. You have made a depth map.",
			"用探针查看 `t`，也就是每条光线走过的距离。碰到近处云壁的光线早早就停了，只有正中间的才走完全程。你得到的正是一张深度图。",
		}},
	}, {
		Title: Text{"Fly along a path", "沿路径飞行"},
		Body: Text{
			"`path` says where the middle of the tunnel is at each z. Measure the distance from that, and the tunnel winds. Put the eye on the same path, and it follows every bend.\n" +
				"The camera looks at a point further along. From that direction, `cross` builds two more at right angles, one to the right and one up. Together they make a matrix that turns each ray.",
			"`path` 给出每个 z 处隧道中心的位置。改成计算到它的距离，隧道就蜿蜒起来。把眼睛也放在这条路径上，就能顺着每一个弯道飞行。\n" +
				"相机看向路径前方的一个点。有了这个朝向，再用叉积 `cross` 求出与它垂直的右方和上方。三个方向组成一个矩阵，用来旋转每一条光线。",
		},
		Try: Exercise{Tool: Slider, Subject: "winding", From: 0, To: 6, Text: Text{
			"Take `winding` to 0, and the tunnel is straight again. Raise it while it plays, and you still follow the middle, because the cloud and the camera share one `path`.",
			"把 `winding` 调到 0，隧道又变直了。一边播放一边把它调大，你仍然飞在隧道正中，因为云和相机用的是同一条 `path`。",
		}},
	}, {
		Title: Text{"Follow a lamp", "追着一盏灯"},
		Body: Text{
			"Dim the sun to a blue moonlight, and send a warm `lamp` ahead along the path. It lights the cloud by the same trick of one more sample, and fades with distance. Warm light beside cool shade gives the picture its depth.\n" +
				"The thin air glows round the lamp as well. That sum along the ray has an exact answer, with two arctangents, so the `halo` needs no samples. Last, `exp` squeezes the brightest light into the range of the screen.",
			"把阳光调暗成蓝色的月光，再让一盏暖色的灯 `lamp` 沿路径飞在前面。它照亮云的办法还是多采样一次，亮度随距离衰减。暖光与冷影相互映衬，画面就有了纵深。\n" +
				"灯周围稀薄的空气也会发亮。这部分光沿光线的积分有解析解，只要两个反正切，所以光晕 `halo` 不需要采样。最后用 `exp` 做色调映射，把最亮的光压进屏幕的范围。",
		},
		Try: Exercise{Tool: Slider, Subject: "lead", From: 3, To: 14, Text: Text{
			"Move `lead` to draw the lamp close, and then send it far round the bend. Then give `LAMP` a colour of your own, and save your flight.",
			"拖动 `lead`，把灯拉到眼前，再把它送到弯道深处。然后给 `LAMP` 换一种你喜欢的颜色，把这段飞行保存下来吧。",
		}},
	}},
}
