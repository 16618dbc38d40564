//go:build unix

package main

import (
	"fmt"
	"runtime"
)

const byFirstWord = `groups = "first_word"`

// hint returns one of three hints for a number.
func hint(resource, field string, i int) string {
	return fmt.Sprintf("resource %q {\nfield %q { type = %s }\n}\n", resource, field, []string{"int", "int32", "string"}[i])
}

// repeats measures a run with nothing cached, and beside it those that follow one, of which the last gives a field a hint.
func (f folder) repeats(config, resource, field string) (uncached, same, checked, hinted cost) {
	uncached = f.anew(config).print("all generators, nothing cached")
	fmt.Printf("  cores %.0f%% busy\n", uncached.busy())
	cache := "KINDGEN_CACHE=" + f.path(".cache")
	f.run(cache, "kindgen")
	share := func(what string, run func(int) cost) cost {
		c := median(run)
		return c.print(fmt.Sprintf("%s, %.1f%%", what, 100*c.over(uncached)))
	}
	same = share("nothing changed, generate", func(int) cost { return f.run(cache, "kindgen") })
	checked = share("nothing changed, check", func(int) cost { return f.run(cache, "kindgen", "check") })
	hinted = share("one hint changed", func(i int) cost {
		f.write("gen.hcl", config+hint(resource, field, i))
		return f.run(cache, "kindgen")
	})
	return uncached, same, checked, hinted
}

func (c cost) busy() float64 {
	return 100 * c.cpu.Seconds() / c.wall.Seconds() / float64(runtime.NumCPU())
}

func allOfAWS() {
	f, _ := newModule("aws")
	uncached, same, checked, hinted := f.repeats(provider("aws", corpus("aws-6.46.0"), byFirstWord), "aws_lb_listener", "port")
	verdict(uncached.peakMiB <= 1024, "%d MiB, at most 1024", uncached.peakMiB)
	verdict(uncached.busy() >= 80, "cores at least 80%% busy")
	verdict(max(same.over(uncached), checked.over(uncached)) <= 0.02, "nothing changed, at most 2%% of the CPU time")
	verdict(hinted.over(uncached) <= 0.06, "one hint, at most 6%%")
	for _, clientsets := range []string{"one", "per_group"} {
		f.remove("apis", "client", "config", "cmd", "package", "gen.lock")
		f.write("gen.hcl", provider("aws", corpus("aws-6.46.0"), byFirstWord, `scope = "Both"`)+fmt.Sprintf("crossplane {}\noutput { clientsets = %q }\n", clientsets))
		both := f.run("KINDGEN_CACHE="+f.path(".cache"), "kindgen").print("both scopes, crossplane, clientsets " + clientsets)
		verdict(both.peakMiB <= 1024, "%d MiB, at most 1024", both.peakMiB)
	}
}

func cloudflare() {
	for _, groups := range []string{byFirstWord, ""} {
		fmt.Printf("  with groups: %t\n", groups != "")
		f, _ := newModule("cloudflare")
		f.repeats(provider("cloudflare", corpus("cloudflare-5.22.0"), groups), "cloudflare_dns_record", "ttl")
		f.remove(".")
	}
}

// besideRelease has two kindgens take turns on the same config, so that whatever else slows the machine slows both.
func besideRelease() {
	for _, c := range [][3]string{{"aws", "aws-6.46.0", byFirstWord}, {"cloudflare", "cloudflare-5.22.0"}, {"kubernetes", "kubernetes-3.1.0"}} {
		f, _ := newModule("release")
		f.write("gen.hcl", provider(c[0], corpus(c[1]), c[2]))
		var costs [2][3]cost
		for round := range 3 {
			for i, kindgen := range []string{releasedKindgen(), "kindgen"} {
				f.remove("apis", "client", "config", "gen.lock", ".cache")
				costs[i][round] = f.run("KINDGEN_CACHE="+f.path(".cache"), kindgen)
			}
		}
		before := median(func(round int) cost { return costs[0][round] }).print(c[0] + ", at " + upjetRelease)
		now := median(func(round int) cost { return costs[1][round] }).print(c[0] + ", now")
		verdict(now.over(before) <= 1, "%.2f times the CPU time, at most 1", now.over(before))
		f.remove(".")
	}
}
