package main

import (
	"context"
	"fmt"
	"io"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/spf13/cobra"

	"github.com/fakelb/fakelb/internal/app"
	"github.com/fakelb/fakelb/internal/pull"
)

type pullFlags struct {
	profile, region string
	choice          pull.Choice
}

func (c cli) pullCommand() *cobra.Command {
	var f pullFlags
	cmd := &cobra.Command{
		Use: "pull [FILE]", Short: "Copy an AWS account's load balancers and web ACLs into a fixture file", Args: atMost(1),
		RunE: c.action(func(ctx context.Context, args []string) error { return c.pull(ctx, f, args) }),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.profile, "profile", "", "the AWS profile's `NAME`")
	flags.StringVar(&f.region, "region", "", "the region's `NAME`")
	flags.StringArrayVar(&f.choice.Names, "name", nil, "only the load balancers and web ACLs whose name matches this `GLOB`; repeatable")
	flags.StringToStringVar(&f.choice.Tags, "tag", nil, "only the load balancers and web ACLs that have this tag, as `KEY=VALUE`; repeatable")
	return cmd
}

func (c cli) pull(ctx context.Context, f pullFlags, args []string) error {
	loaded, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(f.profile), config.WithRegion(f.region), config.WithHTTPClient(awshttp.NewBuildableClient()))
	if err != nil {
		return err
	}
	say := func(sentence string) { fmt.Fprintln(c.err, quoteControls(sentence)) }
	result, err := pull.Run(ctx, pull.Options{Config: loaded, APIs: app.APIs(), Choice: f.choice, Progress: say})
	if err != nil {
		return err
	}
	for _, sentence := range result.LeftOut {
		say("Left out: " + sentence)
	}
	write := func(w io.Writer) error {
		_, err := w.Write(result.File)
		return err
	}
	if len(args) > 0 && args[0] != "-" {
		return writePrivateFile(args[0], write)
	}
	return write(c.out)
}
