// Package controller is an example of a controller-runtime controller on generated types. It runs a Deployment for each Worker.
package controller

//go:generate go run github.com/kindgen/kindgen

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kindgen/kindgen/e2e/controller/apis"
	jobsv1 "github.com/kindgen/kindgen/e2e/controller/apis/jobs/v1"
)

// Add adds the controller to a manager.
func Add(m manager.Manager) error {
	if err := apis.AddToScheme(m.GetScheme()); err != nil {
		return err
	}
	return builder.ControllerManagedBy(m).For(&jobsv1.Worker{}).Owns(&appsv1.Deployment{}).Complete(reconcile.AsReconciler(m.GetClient(), reconciler{m.GetClient()}))
}

type reconciler struct{ client.Client }

func (r reconciler) Reconcile(ctx context.Context, worker *jobsv1.Worker) (reconcile.Result, error) {
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: worker.Namespace, Name: worker.Name}}
	if _, err := controllerutil.CreateOrUpdate(ctx, r, deployment, func() error {
		fill(&deployment.Spec, worker)
		return controllerutil.SetControllerReference(worker, deployment, r.Scheme())
	}); err != nil {
		return reconcile.Result{}, err
	}

	have, want := deployment.Status.ReadyReplicas, worker.GetSpec().GetReplicas()
	ready := metav1.Condition{
		Type: "Ready", Status: metav1.ConditionFalse, Reason: "Starting", Message: fmt.Sprintf("%d of %d copies are ready.", have, want), ObservedGeneration: worker.Generation,
	}
	if have >= want {
		ready.Status, ready.Reason = metav1.ConditionTrue, "Running"
	}
	if !worker.SetCondition(ready) {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, r.Status().Update(ctx, worker)
}

// fill sets what the Worker decides, and leaves the server's defaults alone.
func fill(spec *appsv1.DeploymentSpec, worker *jobsv1.Worker) {
	labels, pod := map[string]string{"jobs.example.com/worker": worker.Name}, &spec.Template.Spec
	spec.Replicas, spec.Selector, spec.Template.Labels = worker.Spec.Replicas, &metav1.LabelSelector{MatchLabels: labels}, labels

	// The getters need no check for a missing placement, and the tolerations are corev1's own.
	pod.NodeSelector = worker.GetSpec().GetPlacement().GetNodeSelector()
	pod.Tolerations = worker.GetSpec().GetPlacement().GetTolerations()

	if len(pod.Containers) == 0 {
		pod.Containers = []corev1.Container{{Name: "worker"}}
	}
	pod.Containers[0].Image, pod.Containers[0].Resources = worker.Spec.Image, corev1.ResourceRequirements{}
	if worker.Spec.Resources != nil {
		pod.Containers[0].Resources = *worker.Spec.Resources
	}
}
