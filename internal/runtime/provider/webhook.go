package provider

import (
	"errors"
	"fmt"
	"net"
	"strconv"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

// serveConversion has the manager serve the conversion webhook, if the API has one. It does so on every replica, and before
// it fills any cache, since an API server needs the webhook to list the objects.
func serveConversion(manager ctrl.Manager, p Program, f *flags) error {
	if p.Conversion == nil {
		return nil
	} else if f.certsDir == "" {
		ctrl.Log.Info("The conversion webhook is not served, since there is no --certs-dir. Unless another program serves it, kinds with several versions cannot be reconciled")
		return nil
	}
	host, text, err := net.SplitHostPort(f.webhookAddress)
	port, _ := strconv.Atoi(text)
	if err != nil || port < 1 {
		return fmt.Errorf("--webhook-bind-address is %q, and must have a port, as :9443 has", f.webhookAddress)
	}
	server := webhook.NewServer(webhook.Options{Host: host, Port: port, CertDir: f.certsDir})
	server.Register("/convert", p.Conversion)
	return errors.Join(manager.Add(server), manager.AddReadyzCheck("webhook", server.StartedChecker()))
}
