package known

import "strings"

// These are what reflection does not show of Kubernetes' types, by member.id. A test holds the first two against the markers in
// the source of k8s.io/api.

// ownDefaults holds the texts that Kubernetes itself takes an empty member to mean, as JSON.
var ownDefaults = map[string]string{
	"ContainerPort.protocol": `"TCP"`, "ServicePort.protocol": `"TCP"`,
	"ISCSIVolumeSource.iscsiInterface": `"default"`, "ISCSIPersistentVolumeSource.iscsiInterface": `"default"`,
	"RBDVolumeSource.pool": `"rbd"`, "RBDVolumeSource.user": `"admin"`, "RBDVolumeSource.keyring": `"/etc/ceph/keyring"`,
	"RBDPersistentVolumeSource.pool": `"rbd"`, "RBDPersistentVolumeSource.user": `"admin"`, "RBDPersistentVolumeSource.keyring": `"/etc/ceph/keyring"`,
	"ScaleIOVolumeSource.fsType": `"xfs"`, "ScaleIOVolumeSource.storageMode": `"ThinProvisioned"`,
	"ScaleIOPersistentVolumeSource.fsType": `"xfs"`, "ScaleIOPersistentVolumeSource.storageMode": `"ThinProvisioned"`,
}

// neverEmpty holds the required members that Go leaves out when they are empty. A CRD made from them takes an empty text, but no
// Pod does.
var neverEmpty = strings.Fields(`ContainerRestartRule.action ContainerRestartRuleOnExitCodes.operator ImageVolumeStatus.imageRef
	PodCertificateProjection.keyType PodCertificateProjection.signerName`)

// later holds the members that small structs have gained since Kubernetes 1.17, or since they came. A CRD that lacks only these
// was made from an older Kubernetes. Larger structs are told by their size.
var later = strings.Fields(`ClusterTrustBundleProjection.user ConfigMapVolumeSource.defaultUser DownwardAPIVolumeFile.user DownwardAPIVolumeSource.defaultUser
	EmptyDirVolumeSource.mode EnvVarSource.fileKeyRef GRPCAction.mode HPAScalingRules.tolerance HTTPGetAction.protocol KeyToPath.user
	Lifecycle.stopSignal LifecycleHandler.sleep LoadBalancerIngress.ipMode LoadBalancerIngress.ports NetworkPolicyPort.endPort
	PodAffinityTerm.matchLabelKeys PodAffinityTerm.mismatchLabelKeys PodAffinityTerm.namespaceSelector PodDisruptionBudgetSpec.unhealthyPodEvictionPolicy
	ProbeHandler.grpc ProjectedVolumeSource.defaultUser ResourceClaim.request ResourceRequirements.claims RollingUpdateDaemonSet.maxSurge
	RollingUpdateStatefulSetStrategy.maxUnavailable SecretVolumeSource.defaultUser ServiceAccountTokenProjection.user ServicePort.appProtocol
	TopologySpreadConstraint.matchLabelKeys TopologySpreadConstraint.minDomains TopologySpreadConstraint.nodeAffinityPolicy TopologySpreadConstraint.nodeTaintsPolicy
	VolumeProjection.clusterTrustBundle VolumeProjection.podCertificate WindowsSecurityContextOptions.hostProcess`)

// embeddedMetadata holds the members that controller-gen gives a metav1.ObjectMeta below the top of an object.
var embeddedMetadata = []string{"annotations", "finalizers", "labels", "name", "namespace"}
